#include "classroom/grading/out_folder.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "classroom/grading/digest.h"
#include "grader/course/git_guard.h"

namespace warpwise {
namespace {

constexpr std::string_view formatLine = "format 1";

/// Everything that a run writes or removes. The marks come last, so that new marks mean that the rest is new too.
constexpr std::array resultNames = {"feedback",         "sources",       "students",      "feedback.zip",
                                    "leaderboard.html", "attention.txt", "overview.html", "results.json",
                                    "gradebook.csv",    "grades.csv"};

/// The results in a folder, each with a line that holds its checksum and its name.
std::vector<std::pair<fs::path, std::string>> inventoryOf(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const char* name : resultNames) {
        if (fs::is_regular_file(folder / name)) files.push_back(folder / name);
        for (const fs::path& file : filesUnder(folder / name)) files.push_back(file);
    }
    std::erase_if(files, [](const fs::path& file) { return file.filename() == ".DS_Store"; });
    const std::vector<std::string> digests = digestsOfFiles(files);
    std::vector<std::pair<fs::path, std::string>> inventory;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const fs::path name = files[i].lexically_relative(folder);
        inventory.emplace_back(name, digests[i] + " " + replaceAll(name, "\n", " "));
    }
    return inventory;
}

} // namespace

OutFolder::OutFolder(const fs::path& path, std::string assignment, const std::vector<fs::path>& inputs)
    : path_(path.lexically_normal()), assignment_(std::move(assignment)) {
    for (const fs::path& input : inputs) {
        if (liesIn(path_, input)) {
            throw std::runtime_error(fmt::format("OUT={} would write into {}, which is to be read. Name a folder "
                                                 "elsewhere.",
                                                 path.string(), input.string()));
        }
        if (std::ranges::any_of(resultNames, [&](const char* name) { return liesIn(input, path_ / name); })) {
            throw std::runtime_error(input.string() + " is among the results, which each run replaces. Use a copy.");
        }
    }
    if (!fs::exists(path_)) return;
    if (!fs::is_directory(path_)) throw std::runtime_error("OUT=" + path.string() + " is a file. Name a folder.");
    checkOwner();
}

void OutFolder::checkOwner() const {
    if (!fs::exists(marker())) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
            if (entry.path().filename() == state().filename()) continue;
            throw std::runtime_error("OUT=" + path_.string() +
                                     " holds files that `make grade` did not write. Name a new or empty folder.");
        }
        return;
    }
    const std::vector<std::string> lines = linesOf(readFile(marker()));
    if (lines.size() != 2 || lines[0] != formatLine) {
        throw std::runtime_error("OUT=" + path_.string() +
                                 " was written by a newer Warpwise, or is damaged. Update, or name a new folder.");
    }
    if (lines[1] != assignment_) {
        throw std::runtime_error(fmt::format("OUT={} holds the results of {}. Name another folder for {}.",
                                             path_.string(), lines[1], assignment_));
    }
}

void OutFolder::claim() const {
    std::error_code failure;
    fs::create_directories(state(), failure);
    if (failure) throw std::system_error(failure, "Could not make the folder " + path_.string());
    if (!fs::exists(marker())) replaceFile(marker(), fmt::format("{}\n{}\n", formatLine, assignment_));
    hideFromGit(path_);
}

OpenFile OutFolder::lock() const {
    OpenFile file(std::fopen((state() / "lock").c_str(), "ae"));
    if (!file) throw std::system_error(errno, std::generic_category(), "Could not write in " + path_.string());
    // A child does not inherit lockf's lock, so none is left when this process is killed. Some clusters' file systems
    // have no locks at all, which is no reason to stop.
    if (lockf(fileno(file.get()), F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
        throw std::runtime_error("Another `make grade` is at work in " + path_.string() + ". Wait for it to end.");
    }
    return file;
}

fs::path OutFolder::freshDraft() const {
    fs::remove_all(draft());
    fs::create_directories(draft());
    return draft();
}

std::vector<fs::path> OutFolder::publishDraft() const {
    const fs::path ledger = state() / "written";
    std::string fresh;
    for (const auto& [name, line] : inventoryOf(draft())) fresh += line + "\n";
    // Until the last file is in place, both the old and the new ones count as ours.
    const std::string both = (fs::exists(ledger) ? readFile(ledger) : "") + fresh;
    replaceFile(ledger, both);

    const std::vector<std::string> lines = linesOf(both);
    const std::set<std::string> ours(lines.begin(), lines.end());
    std::vector<fs::path> kept;
    for (const auto& [name, line] : inventoryOf(path_)) {
        if (ours.contains(line)) continue;
        const fs::path copy = name.has_parent_path() ? path_ / "edited" / name : path_ / name;
        kept.push_back(writeNumberedFile(copy, readFile(path_ / name)));
    }

    for (const char* name : resultNames) {
        if (!fs::is_regular_file(draft() / name)) fs::remove_all(path_ / name);
        if (fs::exists(draft() / name)) fs::rename(draft() / name, path_ / name);
    }
    replaceFile(ledger, fresh);
    fs::remove_all(draft());
    return kept;
}

} // namespace warpwise
