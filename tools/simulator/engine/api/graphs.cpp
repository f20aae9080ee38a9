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

void api::cudaStreamBeginCapture(Runtime& runtime, cudaStream_t stream, cudaStreamCaptureMode) {
    Stream& capturing = runtime.stream(stream);
    require(capturing.id != 0, cudaErrorStreamCaptureUnsupported);
    require(!capturing.capture, cudaErrorIllegalState);
    capturing.capture = std::make_shared<Graph>();
    capturing.beganCapture = true;
}

void api::cudaStreamEndCapture(Runtime& runtime, cudaStream_t stream, HostPointer<cudaGraph_t> pGraph) {
    Stream& capturing = runtime.stream(stream);
    const std::shared_ptr<Graph> graph = capturing.capture;
    pGraph.set(nullptr);
    require(graph != nullptr, cudaErrorIllegalState);
    require(capturing.beganCapture, cudaErrorStreamCaptureUnmatched);
    capturing.beganCapture = false;
    graph->isFinished = true;
    for (auto& [id, joined] : runtime.queue.streams()) {
        if (joined.capture == graph) joined.capture = nullptr;
    }
    require(!graph->isInvalid, cudaErrorStreamCaptureInvalidated);
    pGraph.set(handleFor<cudaGraph_t>(runtime, graph));
}

void api::cudaStreamIsCapturing(Runtime& runtime, cudaStream_t stream,
                                HostPointer<cudaStreamCaptureStatus> pCaptureStatus) {
    const std::shared_ptr<Graph>& graph = runtime.stream(stream).capture;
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
                               unsigned long long) {
    pGraphExec.set(handleFor<cudaGraphExec_t>(runtime, graphOf(runtime, graph)));
}

void api::cudaGraphClone(Runtime& runtime, HostPointer<cudaGraph_t> pGraphClone, cudaGraph_t originalGraph) {
    pGraphClone.set(handleFor<cudaGraph_t>(runtime, graphOf(runtime, originalGraph)));
}

void api::cudaGraphExecUpdate(Runtime& runtime, cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                              HostPointer<cudaGraphExecUpdateResultInfo> resultInfo) {
    std::shared_ptr<Graph>& instance = graphOf(runtime, hGraphExec);
    const bool sameShape = instance->nodes.size() == graphOf(runtime, hGraph)->nodes.size();
    resultInfo.set(
        {sameShape ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr});
    require(sameShape, cudaErrorGraphExecUpdateFailure);
    instance = graphOf(runtime, hGraph);
}

void api::cudaGraphUpload(Runtime& runtime, cudaGraphExec_t graphExec, cudaStream_t) {
    graphOf(runtime, graphExec);
}

void api::cudaGraphLaunch(Runtime& runtime, cudaGraphExec_t graphExec, cudaStream_t stream) {
    for (const Work& node : graphOf(runtime, graphExec)->nodes) runtime.submit(runtime.stream(stream), node);
}

void api::cudaGraphDestroy(Runtime& runtime, cudaGraph_t graph) {
    destroy(runtime, graph);
}

void api::cudaGraphExecDestroy(Runtime& runtime, cudaGraphExec_t graphExec) {
    destroy(runtime, graphExec);
}

} // namespace warpwise::engine
