// Finds each student's answers in a folder, or in the archive that a learning platform gives.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

enum class Platform { folders, canvas, moodle, blackboard };

/// All three are valid UTF-8, and otherwise as the student or the platform typed them.
struct Identity {
    std::string label; ///< Unique in the class: the folder's name, "doejane_4021", "Jane Doe_123", or the username.
    std::string id;    ///< The platform's: "4021", "123", or the username. For a folder, its name.
    std::string name;  ///< Empty if the download does not say.
};

struct Answer {
    /// Given the message of its first mistake: why that may be no fault of the student's, or nothing.
    std::string doubtAfter(const std::string& mistake) const;

    /// A copy in UTF-8 under the exercise's own file name, in a folder that holds only it and what it may include.
    fs::path file;
    std::string origin;              ///< Its path in the download.
    std::optional<Moment> submitted; ///< Blackboard says when.
    bool isMarkedLate = false;       ///< Canvas says only that.
    /// By their names, includes that were not found but may well have been sent, and why. Only the compiler can say
    /// whether one is missed, since most are the toolkit's.
    std::map<std::string, std::string> doubtfulIncludes = {};
};

struct Handin {
    Identity student;
    std::map<std::string, Answer> answers; ///< By the exercise's number.
    /// By the number of an exercise that has no answer, although one may well have been sent: why, in whole sentences.
    /// Such an exercise is not graded. One that is in neither map is plainly absent.
    std::map<std::string, std::string> doubts = {};
    std::vector<std::string> uploads = {}; ///< Their names at the top of the download, the latest first.
};

/// Something that a person should look at.
struct Notice {
    std::string student; ///< A label, or empty.
    std::string text;
};

struct Intake {
    Platform platform = Platform::folders;
    std::vector<Handin> handins; ///< In the order of their labels.
    std::vector<Notice> notices; ///< Whatever was not matched or not used, in a fixed order.
};

/// Copies the answers into `staging`, an empty folder. Throws std::runtime_error only if this machine fails, or the
/// download as a whole is unreadable or holds no student: whatever one student sent ends in a notice.
Intake takeIn(const Assignment& assignment, const fs::path& download, const fs::path& staging);

/// The same for a folder with one student's files, such as their checkout. It gives exactly one handin.
Intake takeInOne(const Assignment& assignment, const fs::path& folder, const fs::path& staging);

} // namespace warpwise
