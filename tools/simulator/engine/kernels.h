// Launches: refusing a bad one, queueing a good one, and running it under the checkers.
#pragma once

#include "simulator/engine/runtime.h"

namespace warpwise::engine {

struct LaunchCall {
    machine::LaunchRequest request; // without its arguments
    void** arguments = nullptr;
    cudaStream_t stream = nullptr;
    HostTrace trace;
    bool isSilent = false; // <<<...>>> returns no error
};

void queueLaunch(Runtime& runtime, LaunchCall launch);
WorkResult runKernel(Runtime& runtime, const machine::LaunchRequest& request, const Work& work);
unsigned blocksPerMultiprocessor(const machine::Device& device, const machine::Kernel& kernel, uint64_t threads,
                                 uint64_t dynamicSharedBytes);

} // namespace warpwise::engine
