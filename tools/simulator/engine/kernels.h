// Launches: refusing a bad one, queueing a good one, and running it under the checkers.
#pragma once

#include "simulator/engine/runtime.h"

namespace warpwise::engine {

void queueLaunch(Runtime& runtime, const protocol::LaunchCall& call);
// Starts the kernel, or goes on with it, and then runs those that it has launched.
WorkResult runKernel(Runtime& runtime, Work& work);

// The most blocks that a cluster of this kernel may have.
uint64_t largestCluster(const machine::Kernel& kernel, const device::Profile& gpu);

} // namespace warpwise::engine
