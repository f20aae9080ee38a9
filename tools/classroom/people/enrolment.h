// Everyone whom the instructor's lists name, each once, with all that the lists say of them.
#pragma once

#include "classroom/gradebook/gradebook.h"

namespace warpwise {

/// Whichever of them the instructor gave.
struct ClassLists {
    std::optional<ClassTable> roster;
    std::optional<Gradebook> gradebook;
    std::optional<ClassTable> times;
};

struct Enrolment {
    Roster people;
    std::size_t onRoster = 0;                         ///< So many of the people come first, and are the roster's.
    std::map<std::size_t, std::size_t> gradebookRows; ///< By a person's place among the people.
    bool listsEveryone = false;                       ///< A list of times may have only those who were late.
    bool hasTimes = false;
    std::vector<Notice> notices;
};

/// Throws std::runtime_error if the list of times has none for this assignment.
Enrolment enrolmentOf(const ClassLists& lists, const Assignment& assignment, const Intake& intake);

} // namespace warpwise
