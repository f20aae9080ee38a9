// Who gets a mark for which handin: the download, read together with the instructor's lists.
#pragma once

#include "classroom/people/enrolment.h"

namespace warpwise {

/// A person, or a sender whom no list names.
struct Member {
    Identity student;
    Enrolled listed = {};           ///< What the lists say. Empty if they do not name this one.
    const Handin* handin = nullptr; ///< Their own, or their group's.
    std::string group = {};         ///< The one whose work the handin is.
    std::string doubt = {};         ///< Why someone without a handin may have had a part in one.
    std::optional<std::size_t> gradebookRow = {};
    /// Whoever is only in the gradebook and sent nothing gets no mark, unless an override gives one.
    bool getsMark = true;
};

struct ClassList {
    std::vector<Member> members; ///< In the order of their labels.
    bool hasTimes = false;       ///< A list has a column for the time of submission.
    std::vector<Notice> notices;
};

/// It points into the intake. Throws std::runtime_error as enrolmentOf does.
ClassList classListOf(const ClassLists& lists, const Assignment& assignment, const Intake& intake);

} // namespace warpwise
