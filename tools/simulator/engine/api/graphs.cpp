// Graphs that are captured from streams. Building one node by node is not simulated.
#include "simulator/engine/api/api.h"

using namespace warpwise::engine;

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

cudaError_t destroy(const char* name, const void* handle) {
    return call(name,
                [&](Runtime& runtime) { require(runtime.graphs.erase(reinterpret_cast<uintptr_t>(handle)) != 0); });
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    return call(__func__, [&](Runtime& runtime) {
        Stream& capturing = runtime.stream(stream);
        require(capturing.id != 0, cudaErrorStreamCaptureUnsupported);
        require(!capturing.capture, cudaErrorIllegalState);
        capturing.capture = std::make_shared<Graph>();
        capturing.beganCapture = true;
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
    return call(__func__, [&](Runtime& runtime) {
        Stream& capturing = runtime.stream(stream);
        const std::shared_ptr<Graph> graph = capturing.capture;
        result(pGraph) = nullptr;
        require(graph != nullptr, cudaErrorIllegalState);
        require(capturing.beganCapture, cudaErrorStreamCaptureUnmatched);
        capturing.beganCapture = false;
        graph->isFinished = true;
        for (auto& [id, joined] : runtime.queue.streams()) {
            if (joined.capture == graph) joined.capture = nullptr;
        }
        require(!graph->isInvalid, cudaErrorStreamCaptureInvalidated);
        *pGraph = handleFor<cudaGraph_t>(runtime, graph);
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
    return call(__func__, [&](Runtime& runtime) {
        const std::shared_ptr<Graph>& graph = runtime.stream(stream).capture;
        result(pCaptureStatus) = !graph             ? cudaStreamCaptureStatusNone
                                 : graph->isInvalid ? cudaStreamCaptureStatusInvalidated
                                                    : cudaStreamCaptureStatusActive;
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
    return call(__func__, [&](Runtime& runtime) {
        std::vector<Work>& all = graphOf(runtime, graph)->nodes;
        result(numNodes) = nodes == nullptr ? all.size() : std::min(result(numNodes), all.size());
        for (size_t i = 0; nodes != nullptr && i < *numNodes; i++)
            nodes[i] = reinterpret_cast<cudaGraphNode_t>(&all[i]);
    });
}

// A finished graph never changes, so its instances and clones can share it.
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long) {
    return call(__func__, [&](Runtime& runtime) {
        result(pGraphExec) = handleFor<cudaGraphExec_t>(runtime, graphOf(runtime, graph));
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
    return call(__func__, [&](Runtime& runtime) {
        result(pGraphClone) = handleFor<cudaGraph_t>(runtime, graphOf(runtime, originalGraph));
    });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
    return call(__func__, [&](Runtime& runtime) {
        std::shared_ptr<Graph>& instance = graphOf(runtime, hGraphExec);
        const bool sameShape = instance->nodes.size() == graphOf(runtime, hGraph)->nodes.size();
        result(resultInfo) = {sameShape ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged, nullptr,
                              nullptr};
        require(sameShape, cudaErrorGraphExecUpdateFailure);
        instance = graphOf(runtime, hGraph);
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t) {
    return call(__func__, [&](Runtime& runtime) { graphOf(runtime, graphExec); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return call(__func__, [&](Runtime& runtime) {
        for (const Work& node : graphOf(runtime, graphExec)->nodes) runtime.submit(runtime.stream(stream), node);
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return destroy(__func__, graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    return destroy(__func__, graphExec);
}
