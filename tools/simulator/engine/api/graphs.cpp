// Graphs that are captured from streams. Building one node by node is not simulated.
#include "simulator/engine/api/api.h"

namespace warpwise::engine {
namespace {

std::shared_ptr<Graph>& graphOf(Runtime& runtime, const void* handle) {
    const auto found = runtime.graphs.find(reinterpret_cast<uintptr_t>(handle));
    require(found != runtime.graphs.end());
    return found->second;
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

void api::cudaGraphGetNodes(Runtime& runtime, cudaGraph_t graph, HostPointer<cudaGraphNode_t> nodes,
                            HostPointer<size_t> numNodes) {
    const size_t all = graphOf(runtime, graph)->nodes.size();
    const size_t count = nodes ? std::min(numNodes.get(), all) : all;
    numNodes.set(count);
    // No call takes a node yet, so a handle need only differ from the others.
    for (size_t i = 0; nodes && i < count; i++)
        (nodes + i).set(reinterpret_cast<cudaGraphNode_t>(reinterpret_cast<uintptr_t>(graph) << 20 | i));
}

// A finished graph never changes, so its instances and clones can share it.
void api::cudaGraphInstantiate(Runtime& runtime, HostPointer<cudaGraphExec_t> pGraphExec, cudaGraph_t graph,
                               unsigned long long flags) {
    graphOf(runtime, graph)->freesAtLaunch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    pGraphExec.set(handleFor<cudaGraphExec_t>(runtime, graphOf(runtime, graph)));
}

void api::cudaGraphClone(Runtime& runtime, HostPointer<cudaGraph_t> pGraphClone, cudaGraph_t originalGraph) {
    require(!graphOf(runtime, originalGraph)->allocates, cudaErrorNotSupported);
    pGraphClone.set(handleFor<cudaGraph_t>(runtime, graphOf(runtime, originalGraph)));
}

void api::cudaGraphExecUpdate(Runtime& runtime, cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                              HostPointer<cudaGraphExecUpdateResultInfo> resultInfo) {
    std::shared_ptr<Graph>& instance = graphOf(runtime, hGraphExec);
    const auto& nodes = graphOf(runtime, hGraph)->nodes;
    const auto typeOf = [](const Graph::Node& node) { return node.work.isKernel ? "" : node.work.name; };
    cudaGraphExecUpdateResult result = cudaGraphExecUpdateSuccess;
    if (!std::ranges::equal(instance->nodes, nodes, {}, typeOf, typeOf))
        result = cudaGraphExecUpdateErrorNodeTypeChanged;
    if (!std::ranges::equal(instance->nodes, nodes, {}, &Graph::Node::after, &Graph::Node::after))
        result = cudaGraphExecUpdateErrorTopologyChanged;
    resultInfo.set({result, nullptr, nullptr});
    require(result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    instance = graphOf(runtime, hGraph);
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
