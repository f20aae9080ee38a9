#include "classroom/bundle/tool_files.h"

#include <array>
#include <cctype>
#include <set>

namespace warpwise {
namespace {

constexpr std::array namedFiles = {"Makefile",
                                   "LICENSE",
                                   ".gitignore",
                                   ".gitattributes",
                                   ".clangd",
                                   ".vscode/launch.json",
                                   ".vscode/extensions/warpwise/package.json",
                                   ".vscode/extensions/warpwise/adapter.sh",
                                   "common/check.h",
                                   "common/ladder.h",
                                   "tools/build.mk",
                                   "tools/setup/pins.txt",
                                   "tools/web/viewer/page.html",
                                   "tools/web/profile/profile.css",
                                   "tools/classroom/platforms/slurm_job.sh"};
constexpr std::array studentsDocs = {
    "assignments", "cheat-sheet", "credit",  "daily-loop", "debug", "findings", "glossary",  "grading",
    "labs",        "report",      "profile", "projects",   "see",   "setup",    "simulator", "simulator-protocol",
    "supported"};

/// The folders of tools/ that are taken, with the kinds of file that the build finds there.
std::map<std::string, std::set<fs::path>> kindsByFolder() {
    std::map<std::string, std::set<fs::path>> kinds = {
        {"make", {".sh", ".mk"}}, {"setup", {".sh", ".cpp"}}, {"web/viewer", {".js", ".css", ".mk"}}};
    for (const char* folder : {"base", "report", "simulator", "grader", "debugger", "classroom", "cli"}) {
        kinds[folder] = {".cpp", ".mk"};
    }
    return kinds;
}

/// The words in a text that end in ".h", without their folders.
std::vector<std::string> headersNamedIn(std::string_view text) {
    const auto isInAName = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    std::vector<std::string> names;
    for (std::size_t dot = text.find(".h"); dot != std::string_view::npos; dot = text.find(".h", dot + 1)) {
        if (isInAName(dot + 2)) continue;
        std::size_t start = dot;
        while (isInAName(start - 1)) --start;
        names.emplace_back(text.substr(start, dot + 2 - start));
    }
    return names;
}

/// Adds the headers that the contents name, and those that these name. The build's own files name some, so this cannot
/// be left to the preprocessor.
void addHeadersInUse(Contents& contents, const fs::path& root, std::multimap<std::string, fs::path> headers) {
    std::vector<std::string> unread;
    for (const auto& entry : contents) unread.push_back(entry.first);
    while (!unread.empty()) {
        const std::string path = unread.back();
        unread.pop_back();
        for (const std::string& name : headersNamedIn(contents.at(path).bytes)) {
            while (const auto header = headers.extract(name)) {
                addFile(contents, header.mapped(), root / header.mapped());
                unread.push_back(header.mapped());
            }
        }
    }
}

} // namespace

Contents toolFilesOf(const fs::path& root) {
    Contents contents;
    for (const char* path : namedFiles) addFile(contents, path, root / path);

    std::multimap<std::string, fs::path> headers;
    for (const auto& [folder, kinds] : kindsByFolder()) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / "tools" / folder)) {
            const fs::path path = entry.path().lexically_relative(root);
            if (!entry.is_regular_file() || contains(path.string(), "/.")) continue;
            if (kinds.contains(path.extension())) addFile(contents, path, entry.path());
            if (path.extension() == ".h") headers.emplace(path.filename(), path);
        }
    }
    addHeadersInUse(contents, root, std::move(headers));

    for (const std::string name : studentsDocs)
        addFile(contents, "docs/" + name + ".md", root / "docs" / (name + ".md"));
    const fs::path workflow = ".github/workflows/warpwise.yml";
    addFile(contents, workflow, root / "tools/classroom/platforms/bundle" / workflow);
    return contents;
}

} // namespace warpwise
