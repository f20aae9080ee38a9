// Slip days: late days that cost nothing, of which each student has so many for the term. Each assignment's folder has
// a file of those that it used up, which the assignments that are due later read.
#pragma once

#include "classroom/assignment/lateness.h"
#include "classroom/people/class_list.h"

namespace warpwise {

/// A number of days, or the range in which it lies.
struct SlipDays {
    int least = 0;
    int most = 0;
    std::string doubt{}; ///< Why the two differ, in whole sentences.
};

/// What each member has left before this assignment. Throws std::runtime_error for a damaged file.
std::vector<SlipDays> slipDaysLeft(const Installation& installation, const Assignment& assignment,
                                   const std::vector<Enrolled>& people);

/// Work takes as many as it needs. It takes none if it would earn nothing even so.
SlipDays slipDaysSpent(const Assignment& assignment, const SlipDays& left, const DaysLate& late);

void saveSlipDays(const Assignment& assignment, const std::vector<std::pair<Enrolled, SlipDays>>& spent);

} // namespace warpwise
