#include "grader/course/git_guard.h"

#include <system_error>

#include "base/process.h"
#include "base/safe_files.h"

namespace warpwise {
namespace {

/// .git/warpwise/, and then the folder's path in its working tree. All of a repository's worktrees share one, so
/// that it outlives each of them.
std::optional<fs::path> backupFolderOf(const fs::path& folder) {
    try {
        const Outcome outcome =
            runProcess({.arguments = {"git", "rev-parse", "--git-common-dir", "--show-prefix"}, .folder = folder});
        const std::vector<std::string> lines = split(outcome.out, '\n');
        if (!outcome.succeeded() || lines.size() < 2) return std::nullopt;
        return fs::canonical(folder / lines[0]) / "warpwise" / replaceAll(lines[1], ".warpwise/", "");
    } catch (const std::system_error&) {
        return std::nullopt; // There is no git.
    }
}

} // namespace

void hideFromGit(const fs::path& folder, const std::vector<std::string>& except) {
    if (fs::exists(folder / ".gitignore")) return;
    std::string rules = "# Written by Warpwise, since this folder holds private files.\n*\n";
    for (const std::string& pattern : except) rules += "!" + pattern + "\n";
    replaceFile(folder / ".gitignore", rules);
}

GitBackup::GitBackup(const fs::path& folder) : folder_(folder), backup_(backupFolderOf(folder)) {}

std::optional<fs::path> GitBackup::keep(const fs::path& path) const {
    if (!backup_) return std::nullopt;
    const std::string bytes = readFile(folder_ / path);
    fs::path copy = *backup_ / path;
    fs::create_directories(copy.parent_path());
    for (const fs::directory_entry& earlier : fs::directory_iterator(copy.parent_path())) {
        const bool isNamesake = earlier.path().filename().string().starts_with(copy.stem().string());
        if (isNamesake && earlier.is_regular_file() && readFile(earlier.path()) == bytes) return earlier.path();
    }
    fs::path numbered = writeNumberedFile(copy, bytes);
    std::error_code noModes;
    fs::permissions(numbered, fs::status(folder_ / path).permissions(), noModes);
    if (fs::exists(copy)) return numbered;
    fs::rename(numbered, copy);
    return copy;
}

} // namespace warpwise
