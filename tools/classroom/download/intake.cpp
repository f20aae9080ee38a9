#include "classroom/download/intake.h"

#include <algorithm>
#include <set>

#include "classroom/download/answers.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t mostUploads = 30'000;
constexpr int mostWrappers = 4;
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

bool twoAnswerTheSameExercise(const Assignment& assignment, const SortedUploads& sorted) {
    std::map<const AssignedExercise*, std::string> firstToAnswer;
    for (const auto& [label, sender] : sorted.senders) {
        for (const SentFile& file : listSentFiles(sender.uploads).files) {
            for (const AssignedExercise* exercise : exercisesFor(assignment, file)) {
                if (firstToAnswer.emplace(exercise, label).first->second != label) return true;
            }
        }
    }
    return false;
}

/// A lone folder or zip at the top is either a class of one, or an extra layer around the class. This gives the class
/// within, if there is one.
std::optional<SortedUploads> classWithin(const Assignment& assignment, const SortedUploads& outer,
                                         const std::string& downloadName, int layers = 0) {
    if (outer.platform != Platform::folders || outer.senders.size() != 1 || layers == mostWrappers) return std::nullopt;
    const auto& [label, sender] = *outer.senders.begin();
    const Entry& lone = sender.uploads.front().entry;
    std::vector<Entry> entries;
    try {
        Budget budget;
        entries = (lone.isFolder() ? lone : lone.opened(budget)).children(mostUploads);
    } catch (const Unreadable&) {
        return std::nullopt; // Reading it as a student's gives the notice.
    }
    SortedUploads inner = sortUploads(entries);
    if (inner.senders.empty() || isOneStudentsWork(assignment, entries)) return std::nullopt;
    inner.strays.insert(inner.strays.end(), outer.strays.begin(), outer.strays.end());
    for (std::size_t i = 1; i < sender.uploads.size(); ++i) inner.strays.push_back(sender.uploads[i].entry.origin);

    const std::set<std::string> namesOfAClass = {"submissions", "class", asciiLower(assignment.name),
                                                 asciiLower(fs::path(downloadName).stem())};
    const bool isNamedLikeAClass = namesOfAClass.contains(asciiLower(label));
    const bool holdsAnswer = std::ranges::any_of(entries, [&](const Entry& entry) {
        return !exercisesFor(assignment, {entry, nullptr, {}, entry.name}).empty();
    });
    // An answer beside two folders is a student with old versions. Beside many, it is a file astray in a class.
    if (holdsAnswer && !isNamedLikeAClass && inner.senders.size() < 3) return std::nullopt;
    if (inner.platform != Platform::folders || twoAnswerTheSameExercise(assignment, inner)) return inner;
    if (auto deeper = classWithin(assignment, inner, downloadName, layers + 1)) return deeper;
    const bool isClass = inner.senders.size() > mostFoldersOfAStudent || isNamedLikeAClass;
    return isClass && !holdsAnswer ? std::optional(inner) : std::nullopt;
}

} // namespace

Intake takeIn(const Assignment& assignment, const fs::path& download, const fs::path& staging) {
    SortedUploads sorted;
    try {
        const Entry top = Entry::top(download);
        sorted = sortUploads(top.children(mostUploads));
        if (auto inner = classWithin(assignment, sorted, top.name)) sorted = std::move(*inner);
    } catch (const Unreadable& reason) {
        throw std::runtime_error(download.string() + " " + reason.what() + ".");
    }
    if (sorted.senders.empty()) {
        throw std::runtime_error(download.string() + " holds no student. It should have a folder or a zip for each, " +
                                 "or be what Canvas, Moodle or Blackboard gives: see docs/submissions.md.");
    }

    Intake intake;
    intake.platform = sorted.platform;
    for (const std::string& stray : sorted.strays) {
        intake.notices.push_back({"", shortened(stray, 300) + " was not used: its name does not say whose it is."});
    }
    for (const auto& [label, sender] : sorted.senders) {
        // By number, because a label is the student's text and so never a path.
        const fs::path folder = staging / std::to_string(intake.handins.size());
        intake.handins.push_back(collectAnswers(assignment, sender, folder, intake.notices));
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
    intake.handins.push_back(collectAnswers(assignment, sender, staging / "0", intake.notices));
    return intake;
}

} // namespace warpwise
