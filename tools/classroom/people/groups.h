// Tells which handins are a group's, and who is in each group.
#pragma once

#include "classroom/gradebook/roster.h"

namespace warpwise {

struct Group {
    std::string name;                 ///< As the list has it.
    std::vector<std::size_t> members; ///< Rows of the list.
};

/// By the handin's place among the senders. A person who sent work under their own name is in none, nor is anyone in
/// two. What is left out here is a person's, or a group's that the list does not settle.
std::map<std::size_t, Group> groupsAmong(const std::vector<Identity>& senders, Platform platform, const Roster& people);

/// Whether work that was matched with this row, or with none, may be a group's or a listed person's other than the
/// row's. If so, nobody can be said to have sent nothing.
bool mayBeOthers(const Identity& sender, const Enrolled* row, Platform platform, bool comparesIds);

} // namespace warpwise
