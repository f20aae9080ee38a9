// Runs a program once more with the simulator's trace on, for `make see`.
#pragma once

#include "grader/execution.h"

namespace warpwise {

/// Adds the run to the report, unless it was killed before it could leave a trace. `costs` has the launches of the
/// same run, optimised.
void addTrace(Report& report, const std::string& title, const Execution& traced, std::vector<Launch> costs,
              const Submission& submission);

/// The same for a program's own main. Its costs are left out if the optimised build fails.
void traceMain(Report& report, Compiler& compiler, const Allowance& allowance, const Settings& settings);

} // namespace warpwise
