// Work that was recorded, to be launched as a whole. Its branches run as streams of their own, so that a conflict
// between two of them shows as one between streams does.
#pragma once

#include "simulator/engine/queue.h"

namespace warpwise::engine {

struct Graph {
    struct Node {
        Work work;
        std::set<NodeId> after{};
        std::vector<std::function<void()>> checksAtLaunch{};
        std::function<void(Stream&)> enqueue{}; // in place of the work, for an event or another graph

        // It keeps its place in its graph.
        void become(Node other) {
            other.after = std::move(after);
            *this = std::move(other);
        }
    };

    // Whether every node leads to one of these.
    bool endsIn(const std::set<NodeId>& last) const;
    // Each after those that it waits for. Nodes that wait for each other in a circle are left out.
    std::vector<NodeId> order() const;

    std::map<NodeId, Node> nodes; // in the order in which they were added
    std::vector<std::function<void()>> checksOfNextNode;
    bool isInstance = false;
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

// A graph or an instance of one.
const std::shared_ptr<Graph>& graphOf(Runtime& runtime, const void* handle);

} // namespace warpwise::engine
