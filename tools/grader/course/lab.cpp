#include "grader/course/lab.h"

#include <algorithm>
#include <cstring>

#include "base/scratch.h"
#include "base/shell_words.h"
#include "base/source_text.h"
#include "base/toml_table.h"
#include "grader/course/vocabulary.h"
#include "report/counts.h"
#include "report/finding.h"

namespace warpwise {
namespace {

std::vector<std::string> plainPathsOf(const Table& table, const std::string& key) {
    std::vector<std::string> paths = table.list<std::string>(key);
    for (std::string& path : paths) {
        if (path.ends_with('/')) path.pop_back();
        if (isPlainPath(path)) continue;
        table.reject(key, "has \"" + path + "\", but a name must lie in this folder, and have only letters, digits, " +
                              "dots, hyphens and underscores");
    }
    return paths;
}

std::vector<std::string> existingFilesOf(const Table& table, const std::string& key, const fs::path& folder) {
    std::vector<std::string> files;
    for (const std::string& path : plainPathsOf(table, key)) {
        if (!fs::exists(folder / path)) table.reject(key, "names " + path + ", which does not exist");
        if (!fs::is_directory(folder / path)) files.push_back(path);
        for (const std::string& name : namesUnder(folder / path)) files.push_back(fs::path(path) / name);
    }
    return files;
}

void readFlags(const Table& table, Lab& lab) {
    const std::vector<std::string> words = shellWords(table.find<std::string>("flags").value_or(""));
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (!words[i].starts_with("-I")) {
            lab.flags.push_back(words[i]);
            continue;
        }
        const std::string named = words[i] == "-I" && i + 1 < words.size() ? words[++i] : words[i].substr(2);
        const std::string path = (fs::path(named) / "").lexically_normal().parent_path();
        if (path.empty() || path == ".") continue;
        if (path.starts_with('/')) { // The toolkit in use brings its own headers.
            if (!contains(path, "cuda")) lab.flags.push_back("-I" + path);
            continue;
        }
        if (!isPlainPath(path) || !fs::is_directory(lab.folder / path))
            table.reject("flags", "has -I" + named + ", which is no folder of this lab");
        lab.includeFolders.push_back(path);
    }
}

Closeness closenessIn(const Table& table) {
    Closeness closeness;
    closeness.tolerance = table.findWithin<double>("tolerance", 0, 1).value_or(closeness.tolerance);
    closeness.slack = table.findWithin<double>("slack", 0, 1'000'000).value_or(0);
    closeness.elements = table.find<std::string>("elements").value_or("");
    const std::vector<std::string> types = {"float32", "float64", "int32", "uint8"};
    if (!closeness.elements.empty() && std::ranges::count(types, closeness.elements) == 0)
        table.reject("elements", "takes one of " + join(types, ", "));
    return closeness;
}

void checkOwners(const Table& table, const Lab& lab, const std::string& file) {
    std::vector<std::string> own = lab.moreFiles;
    own.push_back(file);
    for (const std::string& name : own) {
        if (!isPlainPath(name) || contains(name, "/") || !fs::is_regular_file(lab.folder / ".skeleton" / name))
            table.reject("more_files", "and file each need an untouched copy in .skeleton/, and " + name + " has none");
        if (std::ranges::count(lab.given, name) > 0) table.reject("given", "has " + name + ", which is the student's");
    }
    for (const std::string& name : lab.sources) {
        if (std::ranges::count(own, name) + std::ranges::count(lab.given, name) == 0)
            table.reject("sources", "has " + name + ", which is neither the student's nor given");
    }
}

} // namespace

bool isPlainPath(const std::string& path) {
    return std::ranges::all_of(split(path, '/'), [](const std::string& part) {
        return !part.empty() && part[0] != '.' && part[0] != '-' && shellSafe(part) == part;
    });
}

std::vector<std::string> namesUnder(const fs::path& folder) {
    std::vector<std::string> names;
    if (!fs::is_directory(folder)) return names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        if (entry.is_regular_file() && !contains("/" + name, "/.") && !name.ends_with('~')) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
}

std::optional<Lab> labIn(const Table& manifest, const fs::path& folder, const std::string& file) {
    const std::optional<Table> table =
        manifest.table("lab", {"more_files", "given", "sources", "data", "flags", "args", "allows", "only_copies",
                               "tolerance", "slack", "elements", "par"});
    if (!table) return std::nullopt;
    Lab lab;
    lab.folder = folder;
    lab.moreFiles = plainPathsOf(*table, "more_files");
    lab.given = existingFilesOf(*table, "given", folder);
    lab.sources = plainPathsOf(*table, "sources");
    if (lab.sources.empty()) lab.sources = {file};
    checkOwners(*table, lab, file);
    lab.data = existingFilesOf(*table, "data", folder);
    readFlags(*table, lab);
    lab.arguments = shellWords(table->find<std::string>("args").value_or(""));
    lab.allows = table->list<std::string>("allows");
    for (const std::string& kind : lab.allows) {
        // With these there are no results to compare.
        const bool isFatal = kind == "hang" || kind == "limit" || kind == "unsupported";
        if (!findingKindNamed(kind) || isFatal) table->reject("allows", "cannot have \"" + kind + "\"");
    }
    lab.onlyCopies = table->find<bool>("only_copies").value_or(false);
    lab.closeness = closenessIn(*table);
    const std::vector<std::string> costs(costNames.begin(), costNames.end());
    if (const std::optional<Table> par = table->table("par", costs)) {
        for (const std::string& cost : costs) {
            if (const auto count = par->find<long long>(cost)) lab.par[cost] = *count;
        }
    }
    return lab;
}

std::vector<LabCase> casesIn(const fs::path& folder, const Lab& lab) {
    std::vector<LabCase> cases;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const fs::path& path = entry.path();
        if (path.filename().string().starts_with('.')) continue;
        if (!entry.is_directory())
            throw std::runtime_error(path.string() + " belongs to no case. Give each case a folder of its own.");
        const bool hasOwn = fs::exists(path / "args");
        cases.push_back({path, hasOwn ? shellWords(sourceText(readFile(path / "args"))) : lab.arguments});
    }
    std::ranges::sort(
        cases, [](const LabCase& a, const LabCase& b) { return strverscmp(a.folder.c_str(), b.folder.c_str()) < 0; });
    return cases;
}

std::string LabCase::title() const {
    std::vector<std::string> typed = arguments;
    for (std::string& word : typed) word = asTyped(word);
    return "case " + folder.filename().string() + (typed.empty() ? "" : " (" + join(typed, " ") + ")");
}

std::map<std::string, fs::path> LabCase::dataFiles(const Lab& lab) const {
    std::map<std::string, fs::path> files;
    for (const std::string& name : lab.data) files[name] = lab.folder / name;
    for (const std::string& name : namesUnder(folder)) {
        if (name != "args" && name != "stdin" && name != "needs-kernels" && !name.starts_with("expected/"))
            files[name] = folder / name;
    }
    return files;
}

std::vector<std::string> LabCase::expectedFiles() const {
    std::vector<std::string> names = namesUnder(expectedFolder());
    std::erase(names, "stdout");
    return names;
}

} // namespace warpwise
