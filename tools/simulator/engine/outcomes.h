// What it means for the program when a launch ends early.
#pragma once

#include "simulator/checkers/finding.h"

#include <driver_types.h>

namespace warpwise::engine {

// What every later call returns. cudaSuccess if no GPU would have noticed.
cudaError_t errorOf(machine::Outcome::Kind kind);

struct Circumstances {
    bool isGraded = false;
    bool isOverBudget = false;
    uint64_t blocksDone = 0;
    bool isChecked = true;
};

// For the outcomes that no checker has explained.
std::optional<checkers::Finding> findingOf(const machine::Outcome& outcome, const machine::LaunchRequest& request,
                                           Circumstances circumstances);

} // namespace warpwise::engine
