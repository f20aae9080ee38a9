// What it means for the program when a launch ends early.
#pragma once

#include "simulator/checkers/finding.h"

#include <driver_types.h>

namespace warpwise::engine {

// What every later call returns. cudaSuccess if no GPU would have noticed.
cudaError_t errorOf(machine::Outcome::Kind kind);
// For the outcomes that no checker has explained.
std::optional<checkers::Finding> findingOf(const machine::Outcome& outcome, const machine::LaunchRequest& request,
                                           bool isOverBudget);

} // namespace warpwise::engine
