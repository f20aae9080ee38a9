// Everything here is let in by a rule, and nothing by default: an instructor's folders gather drafts of answers.
#include "classroom/assignment/bundle.h"

#include <algorithm>
#include <array>
#include <set>

#include "classroom/assignment/assignment_text.h"

namespace warpwise {
namespace {

/// By path in the bundle.
using Files = std::map<std::string, ZipMember>;

constexpr std::array topFiles = {"Makefile", "LICENSE", ".gitignore", ".gitattributes", ".clangd"};
constexpr std::array studentsDocs = {"assignments",       "cheat-sheet", "daily-loop", "findings", "glossary",
                                     "grading",           "report",      "see",        "setup",    "simulator",
                                     "simulator-protocol"};

void addText(Files& files, const std::string& path, const std::string& text) {
    files[path] = {path, text};
}

void addFile(Files& files, const std::string& path, const fs::path& file) {
    files[path] = {path, readFile(file), (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

/// As paths from the folder. One that does not exist has none.
std::set<fs::path> filesUnder(const fs::path& folder) {
    std::set<fs::path> paths;
    if (!fs::exists(folder)) return paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) paths.insert(entry.path().lexically_relative(folder));
    }
    return paths;
}

bool isLitter(const fs::path& path) {
    const std::set<fs::path> extensions = {".cu", ".o", ".out", ".pyc", ".orig", ".rej", ".bak", ".zip"};
    const std::string name = path.filename();
    return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
           extensions.contains(path.extension());
}

void addTools(Files& files, const fs::path& root) {
    for (const char* name : topFiles) addFile(files, name, root / name);
    for (const char* name : studentsDocs) {
        const std::string path = std::string("docs/") + name + ".md";
        addFile(files, path, root / path);
    }
    for (const fs::path folder : {"common", "tools"}) {
        for (const fs::path& path : filesUnder(root / folder)) {
            const bool buildsTheBook = (folder / path).string().starts_with("tools/book/");
            if (!isLitter(path) && !buildsTheBook) addFile(files, folder / path, root / folder / path);
        }
    }
    const fs::path forPlatforms = root / "tools/classroom/platforms/bundle";
    for (const fs::path& path : filesUnder(forPlatforms)) addFile(files, path, forPlatforms / path);
}

bool mentions(const std::string& text, const std::string& name) {
    const auto isPartOfAName = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || contains("_-", {&text[at], 1}));
    };
    for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
        if (!isPartOfAName(at - 1) && !isPartOfAName(at + name.size())) return true;
    }
    return false;
}

/// Adds the wanted files of a folder, the files there that they mention, and so on. `shunned` is not even read.
void addWithMentioned(Files& files, const fs::path& prefix, const fs::path& folder, std::set<fs::path> wanted,
                      const fs::path& shunned) {
    std::set<fs::path> others = filesUnder(folder);
    others.erase(shunned);
    while (!wanted.empty()) {
        const fs::path path = wanted.extract(wanted.begin()).value();
        if (others.erase(path) == 0) continue;
        addFile(files, prefix / path, folder / path);
        const std::string& text = files.at(prefix / path).bytes;
        for (const fs::path& other : others) {
            const bool mayBeAProgram = !other.has_extension() || other.filename() == "a.out";
            if (!mayBeAProgram && mentions(text, other)) wanted.insert(other);
        }
    }
}

void addUnit(Files& files, const AssignedExercise& exercise) {
    const Unit& unit = exercise.unit;
    // The page mentions the exercise's file, so a copy of that beside the page would pass for the lesson's own.
    const fs::path lesson = unit.lessonFolder();
    const bool isProgramsName =
        fs::exists(lesson / "lesson.toml") && loadLesson(lesson).program == lesson / exercise.fileName;
    addWithMentioned(files, "lessons/" + unit.name, lesson, {"lesson.toml", "README.md"},
                     isProgramsName ? "" : exercise.fileName);

    const fs::path prefix = "exercises/" + unit.name;
    const fs::path skeleton = fs::path(".skeleton") / exercise.fileName;
    addWithMentioned(files, prefix, unit.exerciseFolder(), {"exercise.toml", "trials.cpp", skeleton},
                     exercise.fileName);
    addFile(files, prefix / exercise.fileName, unit.exerciseFolder() / skeleton);
}

/// A link to what the bundle leaves out keeps only its words. A line that sends the reader to a solution goes.
std::string withoutDeadLinks(std::string line, const fs::path& page, const Files& files) {
    for (std::size_t at = 0; (at = line.find("](", at)) != std::string::npos;) {
        const std::size_t open = line.rfind('[', at);
        const std::size_t close = line.find(')', at);
        if (open == std::string::npos || close == std::string::npos) break;
        const std::string target = split(line.substr(at + 2, close - at - 2), '#')[0];
        const std::string path = (page.parent_path() / target).lexically_normal();
        const bool isCode = std::count(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(at), '`') % 2 != 0;
        if (isCode || target.empty() || contains(target, ":") || files.contains(path)) {
            at = close;
            continue;
        }
        if (path.starts_with("solutions/") && line.starts_with("After a pass")) return "";
        line.erase(at, close + 1 - at).erase(open, 1);
        --at;
    }
    return line;
}

void mendLinks(Files& files) {
    for (auto& [path, member] : files) {
        if (!path.ends_with(".md")) continue;
        std::string page;
        bool inCode = false;
        for (const std::string& line : linesOf(member.bytes)) {
            if (trim(line).starts_with("```")) inCode = !inCode;
            page += (inCode ? line : withoutDeadLinks(line, path, files)) + "\n";
        }
        member.bytes = page;
    }
}

} // namespace

std::vector<ZipMember> bundleOf(const Installation& installation, const Assignment& assignment) {
    Files files;
    addTools(files, installation.root);
    for (const AssignedExercise& exercise : assignment.exercises) addUnit(files, exercise);
    addText(files, "assignment.toml", studentsFileOf(assignment));
    addText(files, "README.md", frontPageOf(assignment));
    mendLinks(files);

    std::vector<ZipMember> members;
    members.reserve(files.size());
    for (auto& [path, member] : files) members.push_back(std::move(member));
    return members;
}

} // namespace warpwise
