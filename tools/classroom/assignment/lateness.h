// How many days late work came in, as far as that can be told.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

/// Days begun since the due date and its grace.
struct DaysLate {
    static constexpr int anyNumber = 100'000;

    /// Once so many of them are forgiven.
    DaysLate less(int days) const {
        return {std::max(0, least - days), most == anyNumber ? most : std::max(0, most - days), doubt};
    }

    int least = 0;
    int most = 0;
    std::string doubt = {}; ///< Why the two differ, and what would settle it, in whole sentences.
};

/// `due` is the assignment's, or a student's own.
DaysLate daysLate(const Assignment& assignment, const Moment& due, const Moment& submitted);

} // namespace warpwise
