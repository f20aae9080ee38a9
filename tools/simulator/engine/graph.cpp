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

bool Graph::endsIn(const std::set<NodeId>& last) const {
    std::set<NodeId> reached = last;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (!reached.contains(node->first)) return false;
        reached.insert(node->second.after.begin(), node->second.after.end());
    }
    return true;
}

std::vector<NodeId> Graph::order() const {
    std::map<NodeId, size_t> waits;
    std::multimap<NodeId, NodeId> followers;
    std::set<NodeId> ready;
    for (const auto& [id, node] : nodes) {
        waits[id] = node.after.size();
        if (node.after.empty()) ready.insert(id);
        for (const NodeId earlier : node.after) followers.emplace(earlier, id);
    }
    std::vector<NodeId> sorted;
    while (!ready.empty()) {
        sorted.push_back(ready.extract(ready.begin()).value());
        for (auto [edge, end] = followers.equal_range(sorted.back()); edge != end; ++edge) {
            if (--waits[edge->second] == 0) ready.insert(edge->second);
        }
    }
    return sorted;
}

const std::shared_ptr<Graph>& graphOf(Runtime& runtime, const void* handle) {
    const auto found = runtime.graphs.find(reinterpret_cast<uintptr_t>(handle));
    require(found != runtime.graphs.end(), cudaErrorInvalidValue, "Has the graph been created, and not yet destroyed?");
    return found->second;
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
    for (const auto& [id, node] : graph.nodes) {
        for (const auto& check : node.checksAtLaunch) check();
    }
    for (machine::Region* region : graph.unfreed) {
        require(!graph.wasLaunched || graph.freesAtLaunch || !runtime.allocations.isHeld(*region),
                cudaErrorInvalidValue, "The memory that this graph allocated at its last launch has not been freed.");
        runtime.allocations.hold(*region);
    }
    graph.wasLaunched = true;

    const uint64_t launch = runtime.newHandle();
    const Clock start = runtime.queue.tailOf(stream);
    std::map<NodeId, Clock> clocks;
    std::vector<NodeId> lastOfBranch; // a node goes on a branch only behind one that it waits for anyway
    for (const NodeId id : graph.order()) {
        const Graph::Node& node = graph.nodes.at(id);
        auto last = std::ranges::find_if(lastOfBranch, [&](NodeId earlier) { return node.after.contains(earlier); });
        if (last == lastOfBranch.end()) last = lastOfBranch.insert(last, 0);
        *last = id;
        Stream& branch = branchOf(runtime.queue, stream, last - lastOfBranch.begin());
        branch.clock.join(start);
        for (const NodeId earlier : node.after) branch.clock.join(clocks[earlier]);
        Work work = node.work;
        work.graphLaunch = launch;
        if (node.enqueue) node.enqueue(branch);
        else runtime.submit(branch, std::move(work));
        clocks[id] = branch.clock;
    }
    if (lastOfBranch.size() < 2) return;
    for (const NodeId node : lastOfBranch) stream.clock.join(clocks[node]);
    Work end; // which the default stream then waits for too
    end.run = [](const Work&) { return WorkResult(); };
    runtime.submit(stream, std::move(end));
}

} // namespace warpwise::engine
