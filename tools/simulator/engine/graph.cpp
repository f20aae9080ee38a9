#include "simulator/engine/graph.h"

#include "simulator/engine/runtime.h"

#include <algorithm>

namespace warpwise::engine {
namespace {

Stream& branchOf(Queue& queue, Stream& stream, size_t branch) {
    if (branch == 0) return stream;
    while (stream.branches.size() < branch) stream.branches.push_back(queue.createStream(false).id);
    Stream* found = queue.findStream(stream.branches[branch - 1]);
    require(found != nullptr, cudaErrorInvalidResourceHandle);
    return *found;
}

} // namespace

bool Graph::endsIn(const std::set<size_t>& last) const {
    std::set<size_t> reached = last;
    for (size_t node = nodes.size(); node-- > 0;) {
        if (!reached.contains(node)) return false;
        reached.insert(nodes[node].after.begin(), nodes[node].after.end());
    }
    return true;
}

void invalidate(const Capture& capture, cudaError_t error, std::string reason) {
    capture.graph->isInvalid = true;
    throw Refusal{error, std::move(reason)};
}

void refuseDuringCapture(Runtime& runtime) {
    for (const auto& [id, stream] : runtime.queue.streams()) {
        if (!stream.capture || stream.capture.graph->mode == cudaStreamCaptureModeRelaxed) continue;
        const Graph& graph = *stream.capture.graph;
        if (graph.mode == cudaStreamCaptureModeGlobal || graph.hostThread == runtime.caller.thread) {
            invalidate(stream.capture, cudaErrorStreamCaptureUnsupported,
                       "A capture is under way, and a graph cannot hold this call. Can it come before or after?");
        }
    }
}

void launchGraph(Runtime& runtime, Graph& graph, Stream& stream) {
    for (const auto& check : graph.checksAtLaunch) check();
    for (machine::Region* region : graph.unfreed) {
        require(!graph.wasLaunched || graph.freesAtLaunch || !runtime.allocations.isHeld(*region),
                cudaErrorInvalidValue, "The memory that this graph allocated at its last launch has not been freed.");
        runtime.allocations.hold(*region);
    }
    graph.wasLaunched = true;

    const uint64_t launch = runtime.newHandle();
    const Clock start = runtime.queue.tailOf(stream);
    std::vector<Clock> clocks;        // of each node
    std::vector<size_t> lastOfBranch; // a node goes on a branch only behind one that it waits for anyway
    for (const auto& [recorded, after] : graph.nodes) {
        auto last = std::ranges::find_if(lastOfBranch, [&waits = after](size_t node) { return waits.contains(node); });
        if (last == lastOfBranch.end()) last = lastOfBranch.insert(last, 0);
        *last = clocks.size();
        Stream& branch = branchOf(runtime.queue, stream, last - lastOfBranch.begin());
        branch.clock.join(start);
        for (const size_t node : after) branch.clock.join(clocks[node]);
        Work work = recorded;
        work.graphLaunch = launch;
        runtime.submit(branch, std::move(work));
        clocks.push_back(branch.clock);
    }
    if (lastOfBranch.size() < 2) return;
    for (const size_t node : lastOfBranch) stream.clock.join(clocks[node]);
    Work end; // which the default stream then waits for too
    end.run = [](const Work&) { return WorkResult(); };
    runtime.submit(stream, std::move(end));
}

} // namespace warpwise::engine
