// What a failed answer got right and wrong, sorted by how it bears on a mark. `make check` stops at the first failure,
// and a mark needs more than that.
#pragma once

#include "grader/report.h"

namespace warpwise {

/// Of some cases. One that has a mistake but the right results may count in part.
struct Tally {
    double share() const { return total == 0 ? 0 : passed / total; }

    double passed = 0;
    int total = 0;
};

struct Evidence {
    /// Sorts the errors of one run, or one failed check.
    void add(const std::vector<Finding>& findings);
    void add(const Evidence& other);

    /// Whether a mistake kept the kernels from showing what they would have done.
    bool wasThwarted() const;

    std::vector<Finding> mistakes;   ///< Wrong results, races, stray accesses, crashes and the like.
    std::vector<Finding> shortfalls; ///< Requirements and budgets that were not met.
    std::vector<Finding> leaks;
    std::vector<Finding> blemishes; ///< Output that has the right values, and differs in its looks.

    bool kernelsWork = false;             ///< Somewhere a kernel read the inputs, and stored or printed something.
    bool launchedInVain = false;          ///< In some call kernels ran, and stored and printed nothing.
    std::optional<Finding> hostWorks;     ///< How it showed that the host computes the results.
    std::optional<Finding> missingMethod; ///< The sign of the lesson's method that it lacks.
    Stop stop = Stop::none;               ///< Of any of its processes.
};

} // namespace warpwise
