// Judges what a run printed and executed against an exercise's manifest.
#pragma once

#include <optional>

#include "grader/simulator_log.h"

namespace warpwise {

std::optional<Finding> judgeOutput(const ExpectedOutput& expected, const std::string& output);

/// `tampered` is what the program printed while the simulator altered its kernels' results.
std::optional<Finding> judgeOrigin(const Exercise& exercise, const std::string& tampered);

/// The log lists only so many launches, and no count can be trusted beyond them.
Finding tooManyLaunches();

bool needsCosts(const Requirement& requirement);
std::optional<Finding> judgeRequirement(const Requirement& requirement, const SimulatorLog& log);

} // namespace warpwise
