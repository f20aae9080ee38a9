#include "grader/given_objects.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "base/hash.h"
#include "base/safe_files.h"
#include "grader/compiler.h"

namespace warpwise {
namespace {

/// Of the given files, those that name none of the student's, nor any that does. A mention counts as an include.
std::map<std::string, std::string> independentFilesOf(const SourceTree& tree, const Exercise& exercise) {
    std::map<std::string, std::string> files;
    for (const std::string& name : exercise.lab.value().given) files[name] = tree.files.at(name);
    for (std::vector<std::string> tainted = exercise.studentsFiles(); !tainted.empty();) {
        const std::string leaf = fs::path(tainted.back()).filename();
        tainted.pop_back();
        std::erase_if(files, [&](const auto& file) {
            const bool namesIt = contains(file.second, leaf + "\"") || contains(file.second, leaf + ">");
            if (namesIt) tainted.push_back(file.first);
            return namesIt;
        });
    }
    return files;
}

} // namespace

void takeGivenObjects(SourceTree& tree, const Installation& installation, const Exercise& exercise,
                      const Settings& settings) {
    SourceTree given{independentFilesOf(tree, exercise), {}, tree.includeFolders, {}, ""};
    for (const std::string& source : tree.sources) {
        if (given.files.contains(source) && !source.ends_with(".cu")) given.sources.push_back(source);
    }
    if (given.sources.empty() || given.sources.size() == tree.sources.size()) return;

    std::uint64_t key = stableHash(fmt::format("{}\n{}\n{}\n{}\n{}", installation.nvccVersion, installation.cxx,
                                               join(settings.nvccFlags, "\n"), join(given.sources, " "),
                                               join(given.includeFolders, " ")));
    for (const auto& [name, text] : given.files) key = stableHash(text, stableHash(name, key));
    for (const std::string& name : namesUnder(installation.root / "common"))
        key = stableHash(readFile(installation.root / "common" / name), key);
    std::vector<fs::path> kept;
    kept.reserve(given.sources.size());
    while (kept.size() < given.sources.size())
        kept.push_back(installation.state / "labs" / fmt::format("{:016x}/{}.o", key, kept.size()));

    static std::mutex building;
    const std::lock_guard turn(building);
    try {
        if (!std::ranges::all_of(kept, [](const fs::path& object) { return fs::exists(object); })) {
            const Submission submission(installation, given, {});
            const Arguments objects = Compiler(installation, submission, settings).compileOnly();
            if (objects.empty()) return;
            for (std::size_t i = 0; i < objects.size(); ++i) replaceFile(kept[i], readFile(objects[i]));
        }
    } catch (const std::system_error&) { // The build folder may be read-only.
        return;
    }
    std::erase_if(tree.sources,
                  [&](const std::string& source) { return std::ranges::count(given.sources, source) > 0; });
    tree.objects = kept;
}

} // namespace warpwise
