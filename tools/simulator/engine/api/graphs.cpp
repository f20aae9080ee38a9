// Capturing, instantiating and launching graphs.
#include "simulator/engine/api/api.h"

namespace warpwise::engine {
namespace {

// For each node, the places of those that it waits for.
std::vector<std::set<size_t>> shapeOf(const Graph& graph) {
    std::map<NodeId, size_t> places;
    for (const auto& [id, node] : graph.nodes) places.emplace(id, places.size());
    std::vector<std::set<size_t>> shape(places.size());
    for (const auto& [id, node] : graph.nodes) {
        for (const NodeId earlier : node.after) shape[places[id]].insert(places[earlier]);
    }
    return shape;
}

template <class Handle>
Handle handleFor(Runtime& runtime, std::shared_ptr<Graph> graph) {
    const uintptr_t handle = runtime.newHandle();
    runtime.graphs[handle] = std::move(graph);
    return reinterpret_cast<Handle>(handle);
}

void destroy(Runtime& runtime, const void* handle) {
    require(runtime.graphs.erase(reinterpret_cast<uintptr_t>(handle)) != 0);
}

} // namespace

void api::cudaStreamBeginCapture(Runtime& runtime, cudaStream_t stream, cudaStreamCaptureMode mode) {
    Stream& capturing = runtime.stream(stream);
    require(isAtMost(mode, cudaStreamCaptureModeRelaxed));
    require(capturing.id != 0, cudaErrorStreamCaptureUnsupported,
            "The default stream cannot be captured. Would one from cudaStreamCreate do?");
    require(!capturing.capture, cudaErrorIllegalState);
    const auto graph = std::make_shared<Graph>();
    graph->stream = capturing.id;
    graph->hostThread = runtime.caller.thread;
    graph->mode = mode;
    capturing.capture = {graph};
}

void api::cudaStreamEndCapture(Runtime& runtime, cudaStream_t stream, HostPointer<cudaGraph_t> pGraph) {
    const auto [graph, last] = runtime.stream(stream).capture;
    pGraph.set(nullptr);
    require(graph != nullptr, cudaErrorIllegalState);
    require(graph->stream == runtime.stream(stream).id, cudaErrorStreamCaptureUnmatched);
    graph->isFinished = true;
    for (auto& [id, joined] : runtime.queue.streams()) {
        if (joined.capture.graph == graph) joined.capture = {};
    }
    require(!graph->isInvalid, cudaErrorStreamCaptureInvalidated);
    require(graph->endsIn(last), cudaErrorStreamCaptureUnjoined,
            "Another stream has joined the capture. Does this one wait for an event at the end of that one's work?");
    pGraph.set(handleFor<cudaGraph_t>(runtime, graph));
}

void api::cudaStreamIsCapturing(Runtime& runtime, cudaStream_t stream,
                                HostPointer<cudaStreamCaptureStatus> pCaptureStatus) {
    const std::shared_ptr<Graph>& graph = runtime.stream(stream).capture.graph;
    pCaptureStatus.set(!graph             ? cudaStreamCaptureStatusNone
                       : graph->isInvalid ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive);
}

void api::cudaGraphCreate(Runtime& runtime, HostPointer<cudaGraph_t> pGraph, unsigned flags) {
    require(flags == 0);
    pGraph.set(handleFor<cudaGraph_t>(runtime, std::make_shared<Graph>()));
}

// An instance keeps the handles of the graph's nodes, which is how a program names its own.
void api::cudaGraphInstantiate(Runtime& runtime, HostPointer<cudaGraphExec_t> pGraphExec, cudaGraph_t graph,
                               unsigned long long flags) {
    const auto instance = std::make_shared<Graph>(*graphOf(runtime, graph));
    require(instance->order().size() == instance->nodes.size(), cudaErrorInvalidValue,
            "Some of its nodes wait for each other in a circle.");
    instance->isInstance = true;
    instance->freesAtLaunch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    pGraphExec.set(handleFor<cudaGraphExec_t>(runtime, instance));
}

void api::cudaGraphClone(Runtime& runtime, HostPointer<cudaGraph_t> pGraphClone, cudaGraph_t originalGraph) {
    const Graph& original = *graphOf(runtime, originalGraph);
    require(!original.allocates, cudaErrorNotSupported);
    std::map<NodeId, NodeId> twins;
    for (const auto& [id, node] : original.nodes) twins[id] = runtime.newHandle();
    const auto clone = std::make_shared<Graph>();
    for (const auto& [id, node] : original.nodes) {
        Graph::Node& twin = clone->nodes[twins[id]] = node;
        twin.after.clear();
        for (const NodeId earlier : node.after) twin.after.insert(twins[earlier]);
    }
    pGraphClone.set(handleFor<cudaGraph_t>(runtime, clone));
}

void api::cudaGraphExecUpdate(Runtime& runtime, cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                              HostPointer<cudaGraphExecUpdateResultInfo> resultInfo) {
    Graph& instance = *graphOf(runtime, hGraphExec);
    const Graph& source = *graphOf(runtime, hGraph);
    const auto typeOf = [](const auto& entry) { return entry.second.work.nodeType; };
    cudaGraphExecUpdateResult result = cudaGraphExecUpdateSuccess;
    if (!std::ranges::equal(instance.nodes, source.nodes, {}, typeOf, typeOf))
        result = cudaGraphExecUpdateErrorNodeTypeChanged;
    if (shapeOf(instance) != shapeOf(source)) result = cudaGraphExecUpdateErrorTopologyChanged;
    resultInfo.set({result, nullptr, nullptr});
    require(result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    auto next = source.nodes.begin();
    for (auto& [id, node] : instance.nodes) node.become(next++->second);
    instance.unfreed = source.unfreed;
}

void api::cudaGraphUpload(Runtime& runtime, cudaGraphExec_t graphExec, cudaStream_t) {
    graphOf(runtime, graphExec);
}

void api::cudaGraphLaunch(Runtime& runtime, cudaGraphExec_t graphExec, cudaStream_t stream) {
    const std::shared_ptr<Graph> graph = graphOf(runtime, graphExec);
    Stream& target = runtime.stream(stream);
    if (target.capture) invalidate(target.capture, cudaErrorStreamCaptureUnsupported);
    launchGraph(runtime, *graph, target);
}

void api::cudaGraphDestroy(Runtime& runtime, cudaGraph_t graph) {
    destroy(runtime, graph);
}

void api::cudaGraphExecDestroy(Runtime& runtime, cudaGraphExec_t graphExec) {
    destroy(runtime, graphExec);
}

} // namespace warpwise::engine
