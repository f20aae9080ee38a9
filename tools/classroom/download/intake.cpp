#include "classroom/download/intake.h"

#include <algorithm>
#include <set>

#include "classroom/download/answers.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t mostUploads = 30'000;
constexpr int mostWrappers = 4;
constexpr long mostDownloads = 20;
constexpr std::size_t mostFoldersOfAStudent = 10;

/// Whether the exercises' folders are among these.
bool isOneStudentsWork(const Assignment& assignment, const std::vector<Entry>& entries) {
    return std::ranges::any_of(entries, [&](const Entry& entry) {
        const std::string name = asciiLower(entry.name);
        return name == "exercises" || std::ranges::any_of(assignment.exercises, [&](const AssignedExercise& exercise) {
                   return name == asciiLower(exercise.unit.name);
               });
    });
}

bool twoAnswerTheSameExercise(const Download& download, const SortedUploads& sorted) {
    std::map<const AssignedExercise*, std::string> firstToAnswer;
    for (const auto& [label, sender] : sorted.senders) {
        const SentFiles sent = listSentFiles(sender.uploads, sorted.platform);
        for (const Candidate& candidate : surveySources(download.assignment, download.wanted, sent).candidates) {
            if (firstToAnswer.emplace(candidate.exercise, label).first->second != label) return true;
        }
    }
    return false;
}

/// Nothing if it cannot be read. Reading it as a student's then gives the notice.
std::vector<Entry> entriesWithin(const Entry& entry) {
    try {
        return (entry.isFolder() ? entry : entry.openedAsDownload()).children(mostUploads);
    } catch (const Unreadable&) {
        return {};
    }
}

/// Downloads of one assignment from several days may lie side by side, each in an archive or folder of its own, or one
/// of them unpacked among the others. This sorts them as one.
SortedUploads sortTogether(std::vector<Entry> entries) {
    SortedUploads sorted = sortUploads(entries);
    const auto isNobodys = [&](const Entry& entry) {
        const bool isStray =
            sorted.platform == Platform::folders || std::ranges::count(sorted.strays, entry.origin) > 0;
        return isStray && (entry.isFolder() || entry.isArchive());
    };
    if (std::ranges::count_if(entries, isNobodys) > mostDownloads) return sorted;

    std::vector<Entry> together;
    for (const Entry& entry : entries) {
        std::vector<Entry> within = {entry};
        if (isNobodys(entry)) {
            within = entriesWithin(entry);
            // One student's oddly named files must not pass for a download.
            const SortedUploads inner = sortUploads(within);
            if (inner.platform == Platform::folders || !inner.strays.empty()) return sorted;
        }
        together.insert(together.end(), within.begin(), within.end());
    }
    return sortUploads(together);
}

/// Blackboard gives all attempts only if asked to, and that shows only where somebody made two.
bool mayLackEarlierAttempts(const SortedUploads& sorted) {
    const auto triedTwice = [](const auto& entry) {
        const std::vector<Upload>& uploads = entry.second.uploads;
        return std::ranges::adjacent_find(uploads, std::not_equal_to{}, &Upload::attempt) != uploads.end();
    };
    return sorted.platform == Platform::canvas ||
           (sorted.platform == Platform::blackboard && std::ranges::none_of(sorted.senders, triedTwice));
}

/// A lone folder or archive at the top is either a class of one, or an extra layer around the class. This gives the
/// class within, if there is one.
std::optional<SortedUploads> classWithin(const Download& download, const SortedUploads& outer,
                                         const std::string& downloadName, int layers = 0) {
    if (outer.platform != Platform::folders || outer.senders.size() != 1 || layers == mostWrappers) return std::nullopt;
    const auto& [label, sender] = *outer.senders.begin();
    const Assignment& assignment = download.assignment;
    const std::vector<Entry> entries = entriesWithin(sender.uploads.front().entry);
    SortedUploads inner = sortTogether(entries);
    if (inner.senders.empty() || isOneStudentsWork(assignment, entries)) return std::nullopt;
    inner.strays.insert(inner.strays.end(), outer.strays.begin(), outer.strays.end());
    for (std::size_t i = 1; i < sender.uploads.size(); ++i) inner.strays.push_back(sender.uploads[i].entry.origin);

    const std::set<std::string> namesOfAClass = {"submissions", "class", asciiLower(assignment.name),
                                                 asciiLower(fs::path(replaceAll(downloadName, ".tar.", ".")).stem())};
    const bool isNamedLikeAClass = namesOfAClass.contains(asciiLower(label));
    const bool holdsAnswer = std::ranges::any_of(entries, [&](const Entry& entry) {
        return extensionOf(entry.name) == ".cu" && !exercisesNamedBy(assignment, entry.name).empty() &&
               std::ranges::count(inner.strays, entry.origin) > 0;
    });
    // An answer beside two folders is a student with old versions. Beside many, it is a file astray in a class.
    if (holdsAnswer && !isNamedLikeAClass && inner.senders.size() < 3) return std::nullopt;
    if (inner.platform != Platform::folders || twoAnswerTheSameExercise(download, inner)) return inner;
    if (auto deeper = classWithin(download, inner, downloadName, layers + 1)) return deeper;
    const bool isClass = inner.senders.size() > mostFoldersOfAStudent || isNamedLikeAClass;
    return isClass && !holdsAnswer ? std::optional(inner) : std::nullopt;
}

} // namespace

std::string Answer::doubtAfter(const std::string& mistake) const {
    for (const auto& [name, doubt] : doubtfulIncludes) {
        if (replaceAll(mistake, "\\", "/").starts_with(name + ": No such file")) return doubt;
    }
    return "";
}

Intake takeIn(const Assignment& assignment, const fs::path& download, const fs::path& staging) {
    Download context{assignment};
    SortedUploads sorted;
    try {
        const Entry top = Entry::top(download);
        sorted = sortTogether(top.children(mostUploads));
        if (auto inner = classWithin(context, sorted, top.name)) sorted = std::move(*inner);
    } catch (const Unreadable& reason) {
        throw std::runtime_error(download.string() + " " + reason.what() + ".");
    }
    if (sorted.senders.empty()) {
        throw std::runtime_error(download.string() + " holds no student. It should have a folder or a zip for each, " +
                                 "or be what Canvas, Moodle or Blackboard gives: see docs/submissions.md.");
    }

    Intake intake;
    intake.platform = context.platform = sorted.platform;
    context.mayLackEarlierAttempts = mayLackEarlierAttempts(sorted);
    for (const std::string& stray : sorted.strays) {
        intake.notices.push_back({"", shortened(stray, 300) + " was not used: its name does not say whose it is."});
    }
    for (const auto& [label, sender] : sorted.senders) {
        // By number, because a label is the student's text and so never a path.
        const fs::path folder = staging / std::to_string(intake.handins.size());
        intake.handins.push_back(collectAnswers(context, sender, folder, intake.notices));
    }
    return intake;
}

Intake takeInOne(const Assignment& assignment, const fs::path& folder, const fs::path& staging) {
    Sender sender;
    try {
        sender.uploads.emplace_back().entry = Entry::top(folder);
    } catch (const Unreadable& reason) {
        throw std::runtime_error(folder.string() + " " + reason.what() + ".");
    }
    const std::string& name = sender.uploads.front().entry.name;
    sender.student = {name, name, ""};
    Intake intake;
    intake.handins.push_back(collectAnswers({assignment}, sender, staging / "0", intake.notices));
    return intake;
}

} // namespace warpwise
