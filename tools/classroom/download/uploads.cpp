#include "classroom/download/uploads.h"

#include <algorithm>

#include "base/shell_words.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr auto nowhere = std::string::npos;

Upload& addUpload(SortedUploads& sorted, const Identity& student, const Entry& entry, std::string name) {
    Sender& sender = sorted.senders[student.label];
    sender.student = student;
    Upload& upload = sender.uploads.emplace_back();
    upload.entry = entry;
    upload.name = std::move(name);
    return upload;
}

SortedUploads asFolders(const std::vector<Entry>& entries) {
    SortedUploads sorted;
    for (const Entry& entry : entries) {
        std::string label = entry.isArchive() ? entry.name.substr(0, entry.name.rfind('.')) : entry.name;
        if (entry.isArchive() && extensionOf(label) == ".tar") label.resize(label.rfind('.'));
        if ((entry.isFolder() || entry.isArchive()) && !label.empty()) {
            addUpload(sorted, {label, label, ""}, entry, entry.isFolder() ? "" : entry.name);
        } else {
            sorted.strays.push_back(entry.origin);
        }
    }
    return sorted;
}

struct CanvasName {
    Identity student;
    std::string attachment; ///< Empty for text or a link.
    std::string file;
    bool isLate = false;
};

bool isCanvasId(const std::string& word) {
    return isDigits(word) && word[0] != '0' && word.size() <= 18;
}

/// Each way to read NAME_[LATE_]USER_ATTACHMENT_FILE. There can be several, since NAME and FILE may hold numbers.
std::vector<CanvasName> canvasReadings(const Entry& entry) {
    if (entry.isFolder()) return {};
    const std::vector<std::string> words = split(entry.name, '_');
    const auto joined = [&](std::size_t from, std::size_t to) {
        return join({words.begin() + from, words.begin() + to}, "_");
    };
    std::vector<CanvasName> readings;
    for (std::size_t user = 1; user + 1 < std::min<std::size_t>(words.size(), 32); ++user) {
        const bool isAnonymous = words[user - 1] == "anon" && (user == 1 || (user == 2 && words[0] == "LATE"));
        const bool isTyped = user + 2 == words.size() && (words.back() == "text.html" || words.back() == "link.html");
        const bool hasAttachment = user + 2 < words.size() && isCanvasId(words[user + 1]);
        if (!(isAnonymous || isCanvasId(words[user])) || !(isTyped || hasAttachment)) continue;

        const bool isLate = words[isAnonymous ? 0 : user - 1] == "LATE";
        const std::string name = isAnonymous ? "" : joined(0, user - (isLate ? 1 : 0));
        // An anonymous id keeps its prefix, so that it can never pass for a user's.
        const std::string id = (isAnonymous ? "anon_" : "") + words[user];
        const CanvasName reading{{isAnonymous ? id : name + "_" + id, id, name},
                                 isTyped ? "" : words[user + 1],
                                 joined(user + (isTyped ? 1 : 2), words.size()),
                                 isLate};
        if (readings.empty() && (isLate || isAnonymous)) return {reading};
        readings.push_back(reading);
    }
    return readings;
}

SortedUploads asCanvas(const std::vector<Entry>& entries) {
    // Canvas numbers attachments in order, so those of one assignment are about equally long.
    std::vector<long> lengths;
    for (const Entry& entry : entries) {
        const std::vector<CanvasName> readings = canvasReadings(entry);
        if (readings.size() == 1 && !readings[0].attachment.empty()) lengths.push_back(readings[0].attachment.size());
    }
    std::ranges::sort(lengths);
    const auto oddness = [&](const CanvasName& reading) {
        const bool canTell = !lengths.empty() && !reading.attachment.empty();
        return std::pair(canTell ? std::abs(std::ssize(reading.attachment) - lengths[lengths.size() / 2]) : 0,
                         reading.student.id.size() < 3);
    };

    SortedUploads sorted;
    sorted.platform = Platform::canvas;
    for (const Entry& entry : entries) {
        const std::vector<CanvasName> readings = canvasReadings(entry);
        if (readings.empty()) {
            sorted.strays.push_back(entry.origin);
            continue;
        }
        const CanvasName& reading = *std::ranges::min_element(readings, {}, oddness);
        Upload& upload = addUpload(sorted, reading.student, entry, reading.file);
        upload.isMarkedLate = reading.isLate;
        upload.isTyped = reading.attachment.empty();
        upload.attempt = upload.isTyped ? 0 : std::stoull(reading.attachment);
        if (readings.size() > 1) {
            sorted.senders[reading.student.label].remarks.push_back(
                entry.origin + " has several numbers that could be the user's id. It was read as " +
                reading.student.id + ".");
        }
    }
    return sorted;
}

/// NAME_NUMBER_assignsubmission_file, which is a folder or is followed by _FILE. The name and the number are a
/// participant's or a group's. The default group, of those who are in no other, has no number.
SortedUploads asMoodle(const std::vector<Entry>& entries) {
    constexpr std::string_view anchor = "_assignsubmission_";
    SortedUploads sorted;
    sorted.platform = Platform::moodle;
    for (const Entry& entry : entries) {
        const std::size_t end = entry.name.find(anchor);
        const std::string label = entry.name.substr(0, end);
        const std::size_t cut = label.rfind('_');
        if (end == nowhere || label.empty() || (cut != nowhere && !isDigits(label.substr(cut + 1)))) {
            sorted.strays.push_back(entry.origin);
            continue;
        }
        const std::string rest = entry.name.substr(end + anchor.size());
        const std::size_t file = rest.find('_');
        Upload& upload = addUpload(sorted, {label, cut == nowhere ? "" : label.substr(cut + 1), label.substr(0, cut)},
                                   entry, file == nowhere ? "" : rest.substr(file + 1));
        upload.isTyped = rest.starts_with("onlinetext");
    }
    return sorted;
}

/// ASSIGNMENT_USERNAME_attempt_TIME, and then _FILE, or .txt for the receipt.
struct BlackboardName {
    const Entry* entry;
    std::string head; ///< ASSIGNMENT_USERNAME
    std::string time; ///< Its digits.
    std::string file;
    std::optional<Moment> submitted;
};

std::optional<BlackboardName> blackboardReading(const Entry& entry) {
    constexpr std::string_view anchor = "_attempt_";
    constexpr std::size_t timeLength = 19;
    const std::string& name = entry.name;
    for (std::size_t at = name.find(anchor); at != nowhere; at = name.find(anchor, at + 1)) {
        std::string time = name.substr(at + anchor.size(), timeLength);
        const std::string digits = replaceAll(time, "-", "");
        if (time.size() != timeLength || digits.size() != 14 || !isDigits(digits)) continue;
        const std::string rest = name.substr(at + anchor.size() + timeLength);
        if (rest != ".txt" && !rest.starts_with('_')) continue;
        time[10] = ' ';
        time[13] = time[16] = ':';
        return BlackboardName{&entry, name.substr(0, at), digits, rest == ".txt" ? "" : rest.substr(1),
                              parseMoment(time)};
    }
    return std::nullopt;
}

struct Receipt {
    std::string name;
    std::string username;
    bool hasTypedText = false;
    std::optional<Moment> submitted;
};

Receipt readReceipt(const Entry& entry) {
    std::vector<std::string> lines;
    try {
        lines = linesOf(asUtf8(entry.read(16384), "CP1252"));
    } catch (const Unreadable&) {
        return {}; // The files' names say enough.
    }
    Receipt receipt;
    const std::string first = lines.empty() ? "" : trim(lines[0]); // "Name: Jane Doe (jdoe)", in any language.
    const std::size_t colon = first.find(':');
    const std::size_t bracket = first.rfind('(');
    if (colon < bracket && bracket != nowhere && first.ends_with(')')) {
        receipt.name = trim(first.substr(colon + 1, bracket - colon - 1));
        receipt.username = first.substr(bracket + 1, first.size() - bracket - 2);
    } else if (colon != nowhere) {
        receipt.username = trim(first.substr(colon + 1)); // A group has only a name, which stands in its files' names.
    }
    // "Date Submitted: Friday, January 15, 2027 5:00:00 PM EST"
    if (lines.size() > 2) receipt.submitted = parseMoment(lines[2].substr(lines[2].find(':') + 1));
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        const std::string& next = lines[i + 1];
        if ((trim(lines[i]) == "Submission Field:" || trim(lines[i]) == "Comments:") && !trim(next).empty() &&
            !next.starts_with("There is no ") && !next.starts_with("There are no ")) {
            receipt.hasTypedText = true;
        }
    }
    return receipt;
}

SortedUploads asBlackboard(const std::vector<Entry>& entries) {
    SortedUploads sorted;
    sorted.platform = Platform::blackboard;
    std::vector<BlackboardName> readings;
    for (const Entry& entry : entries) {
        if (const std::optional<BlackboardName> reading = blackboardReading(entry)) {
            readings.push_back(*reading);
        } else {
            sorted.strays.push_back(entry.origin);
        }
    }
    if (readings.empty()) return sorted;

    // Both the title and a username may hold underscores. A receipt tells them apart; failing that, the title is
    // what all names begin with.
    std::map<std::string, Identity> students;
    std::map<std::pair<std::string, std::string>, Moment> zonedTimes;
    std::string title = readings[0].head;
    for (const BlackboardName& reading : readings) {
        title.erase(std::ranges::mismatch(title, reading.head).in1, title.end());
        if (!reading.file.empty()) continue;
        const Receipt receipt = readReceipt(*reading.entry);
        // Only the receipt names the zone.
        if (receipt.submitted && reading.submitted &&
            std::chrono::abs(receipt.submitted->clock - reading.submitted->clock) < std::chrono::minutes(1)) {
            Moment& time = zonedTimes[{reading.head, reading.time}] = *receipt.submitted;
            time.clock = reading.submitted->clock;
        }
        if (!receipt.username.empty() && reading.head.ends_with("_" + receipt.username)) {
            students[reading.head] = {receipt.username, receipt.username, receipt.name};
        }
    }
    std::size_t titleLength = title.rfind('_') + 1;
    for (const auto& [head, student] : students) titleLength = std::min(titleLength, head.size() - student.id.size());

    for (const BlackboardName& reading : readings) {
        const std::string username = reading.head.substr(titleLength);
        const Identity& student = students.emplace(reading.head, Identity{username, username, ""}).first->second;
        if (student.label.empty()) {
            sorted.strays.push_back(reading.entry->origin);
            continue;
        }
        sorted.senders[student.label].student = student;
        if (reading.file.empty() && !readReceipt(*reading.entry).hasTypedText) continue;
        Upload& upload = addUpload(sorted, student, *reading.entry, reading.file);
        upload.isTyped = reading.file.empty();
        upload.attempt = std::stoull(reading.time);
        const auto zoned = zonedTimes.find({reading.head, reading.time});
        upload.submitted = zoned == zonedTimes.end() ? reading.submitted : zoned->second;
    }
    return sorted;
}

} // namespace

SortedUploads sortUploads(const std::vector<Entry>& entries) {
    // Canvas's pattern is the loosest, so it comes last. One student's oddly named zip must not decide for the class.
    for (const auto as : {asMoodle, asBlackboard, asCanvas}) {
        SortedUploads sorted = as(entries);
        std::ranges::sort(sorted.strays);
        const auto otherStudents = std::ranges::count_if(entries, [&](const Entry& entry) {
            return (entry.isFolder() || entry.isArchive()) && std::ranges::binary_search(sorted.strays, entry.origin);
        });
        if (std::ssize(entries) - std::ssize(sorted.strays) > otherStudents && !sorted.senders.empty()) return sorted;
    }
    return asFolders(entries);
}

} // namespace warpwise
