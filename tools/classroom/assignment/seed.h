// The secret that the trials' inputs are derived from. Another seed can give other marks, so one that was lost is never
// replaced unless the instructor asks.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

/// Records a random seed, unless there is one.
void makeSeed(const Assignment& assignment);

/// Throws std::runtime_error if the seed was lost. An assignment that was written by hand, and has been neither packed
/// nor graded, gets its first.
std::string privateSeedOf(const Assignment& assignment, bool wasGraded = false);

} // namespace warpwise
