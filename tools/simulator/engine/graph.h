// Work that a capture recorded, to be launched as a whole. Its branches run as streams of their own, so that a conflict
// between two of them shows as one between streams does.
#pragma once

#include "simulator/engine/queue.h"

namespace warpwise::engine {

struct Graph {
    struct Node {
        Work work;
        std::set<size_t> after;
    };

    // Whether every node leads to one of these.
    bool endsIn(const std::set<size_t>& last) const;

    std::vector<Node> nodes;
    std::vector<std::function<void()>> checksAtLaunch;
    bool allocates = false;
    std::set<machine::Region*> unfreed; // of its own allocations
    bool freesAtLaunch = false;
    bool wasLaunched = false;

    // Of its capture.
    uint32_t stream = 0;
    uint32_t hostThread = 0;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    bool isInvalid = false;
    bool isFinished = false;
};

// Spoils the capture, and makes the call return the error.
[[noreturn]] void invalidate(const Capture& capture, cudaError_t error, std::string reason = {});
// For the calls that the runtime's reference, under cudaThreadExchangeStreamCaptureMode, calls potentially unsafe.
void refuseDuringCapture(Runtime& runtime);
void launchGraph(Runtime& runtime, Graph& graph, Stream& stream);

} // namespace warpwise::engine
