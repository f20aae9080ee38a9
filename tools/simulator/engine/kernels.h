// Launches: refusing a bad one, queueing a good one, and running it under the checkers.
#pragma once

#include "simulator/engine/runtime.h"

namespace warpwise::engine {

void queueLaunch(Runtime& runtime, const protocol::LaunchCall& call);
// Starts the kernel, or goes on with it.
WorkResult runKernel(Runtime& runtime, const machine::LaunchRequest& request, Work& work);

} // namespace warpwise::engine
