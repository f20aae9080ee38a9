// Building and changing a graph node by node. A node's work is made, and checked, by the call that it stands for.
#include "simulator/engine/api/api.h"
#include "simulator/engine/copies.h"
#include "simulator/engine/kernels.h"

namespace warpwise::engine {
namespace {

using NodeList = HostPointer<const cudaGraphNode_t>;
using Recording = std::function<void(cudaStream_t)>;

NodeId idOf(cudaGraphNode_t node) {
    return reinterpret_cast<NodeId>(node);
}

cudaGraphNode_t handleOfNode(NodeId id) {
    return reinterpret_cast<cudaGraphNode_t>(id);
}

Graph::Node& nodeIn(Graph& graph, cudaGraphNode_t node) {
    const auto found = graph.nodes.find(idOf(node));
    require(found != graph.nodes.end(), cudaErrorInvalidValue, "Is the node one of this graph's?");
    return found->second;
}

Graph& graphWith(Runtime& runtime, cudaGraphNode_t node) {
    for (const auto& [handle, graph] : runtime.graphs) {
        if (!graph->isInstance && graph->nodes.contains(idOf(node))) return *graph;
    }
    throw Refusal{cudaErrorInvalidValue, "Has the node been added to a graph that is not yet destroyed?"};
}

// A call with nothing to do, such as a copy of no bytes, gives an empty node.
NodeId record(Runtime& runtime, const std::shared_ptr<Graph>& graph, const std::set<NodeId>& after,
              const Recording& call) {
    struct Recorder {
        Stream& stream;
        ~Recorder() { stream.capture = {}; }
    } const recorder{runtime.recorder};
    recorder.stream.capture = {graph, after};
    call(Runtime::handleOf(recorder.stream));
    if (recorder.stream.capture.after == after) {
        Work nothing;
        nothing.run = [](const Work&) { return WorkResult(); };
        runtime.submit(recorder.stream, std::move(nothing));
    }
    return *recorder.stream.capture.after.begin();
}

Graph::Node& addNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t handle, NodeList after,
                     size_t count, const Recording& call) {
    const std::shared_ptr<Graph> graph = graphOf(runtime, handle);
    require(static_cast<bool>(node));
    std::set<NodeId> earlier;
    for (size_t i = 0; i < count; i++) {
        cudaGraphNode_t one = (after + i).get();
        nodeIn(*graph, one);
        require(earlier.insert(idOf(one)).second, cudaErrorInvalidValue, "A node is listed twice.");
    }
    const NodeId id = record(runtime, graph, earlier, call);
    node.set(handleOfNode(id));
    return graph->nodes.at(id);
}

void addAction(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after, size_t count,
               cudaGraphNodeType type, std::function<void(Stream&)> enqueue) {
    Graph::Node& added = addNode(runtime, node, graph, after, count, [](cudaStream_t) {});
    added.work.nodeType = type;
    added.enqueue = std::move(enqueue);
}

// Without an instance, in the node's own graph.
void changeNode(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t handle, const Recording& call) {
    const auto scratch = std::make_shared<Graph>();
    const Graph::Node& changed = scratch->nodes.at(record(runtime, scratch, {}, call));
    Graph::Node& node = nodeIn(instance != nullptr ? *graphOf(runtime, instance) : graphWith(runtime, handle), handle);
    require(node.work.nodeType == changed.work.nodeType, cudaErrorInvalidValue, "The node is of another kind.");
    node.become(changed);
}

Recording launching(Runtime& runtime, protocol::LaunchCall call) {
    return [&runtime, call](cudaStream_t stream) mutable {
        call.stream = stream;
        queueLaunch(runtime, call);
    };
}

Recording copying(Runtime& runtime, HostPointer<const cudaMemcpy3DParms> copy) {
    return [&runtime, copy](cudaStream_t stream) { api::cudaMemcpy3DAsync(runtime, copy, stream); };
}

Recording copying(Runtime& runtime, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return [=, &runtime](cudaStream_t stream) { api::cudaMemcpyAsync(runtime, to, from, bytes, kind, stream); };
}

Recording filling(Runtime& runtime, HostPointer<const cudaMemsetParams> parameters) {
    const cudaMemsetParams fill = parameters.get();
    require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4, cudaErrorInvalidValue,
            "An element has 1, 2 or 4 bytes.");
    return [&runtime, fill](cudaStream_t stream) {
        queueFill(runtime, {fill.dst, fill.pitch}, static_cast<int>(fill.value),
                  {fill.width * fill.elementSize, fill.height}, stream, fill.elementSize);
    };
}

Recording callingBack(Runtime& runtime, HostPointer<const cudaHostNodeParams> parameters) {
    return [&runtime, call = parameters.get()](cudaStream_t stream) {
        api::cudaLaunchHostFunc(runtime, stream, call.fn, call.userData);
    };
}

// With no list to fill, a program asks only how many there are.
void giveNodes(const std::vector<NodeId>& nodes, HostPointer<cudaGraphNode_t> list, HostPointer<size_t> count) {
    const size_t room = list ? count.get() : 0;
    for (size_t i = 0; i < room; i++) (list + i).set(i < nodes.size() ? handleOfNode(nodes[i]) : nullptr);
    count.set(list ? std::min(room, nodes.size()) : nodes.size());
}

} // namespace

void api::cudaGraphAddKernelNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after,
                                 size_t count, protocol::LaunchCall call) {
    addNode(runtime, node, graph, after, count, launching(runtime, call));
}

void api::cudaGraphAddMemcpyNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after,
                                 size_t count, HostPointer<const cudaMemcpy3DParms> copy) {
    addNode(runtime, node, graph, after, count, copying(runtime, copy));
}

void api::cudaGraphAddMemcpyNode1D(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                   NodeList after, size_t count, void* to, const void* from, size_t bytes,
                                   cudaMemcpyKind kind) {
    addNode(runtime, node, graph, after, count, copying(runtime, to, from, bytes, kind));
}

void api::cudaGraphAddMemsetNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after,
                                 size_t count, HostPointer<const cudaMemsetParams> fill) {
    addNode(runtime, node, graph, after, count, filling(runtime, fill));
}

void api::cudaGraphAddHostNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after,
                               size_t count, HostPointer<const cudaHostNodeParams> call) {
    addNode(runtime, node, graph, after, count, callingBack(runtime, call));
}

void api::cudaGraphAddEmptyNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph, NodeList after,
                                size_t count) {
    addAction(runtime, node, graph, after, count, cudaGraphNodeTypeEmpty, nullptr);
}

void api::cudaGraphAddMemAllocNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                   NodeList after, size_t count, HostPointer<cudaMemAllocNodeParams> wanted) {
    const HostPointer<void*> result(runtime, wanted.address() + offsetof(cudaMemAllocNodeParams, dptr));
    addNode(runtime, node, graph, after, count,
            [&](cudaStream_t stream) { api::cudaMallocAsync(runtime, result, wanted.get().bytesize, stream); });
}

void api::cudaGraphAddMemFreeNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                  NodeList after, size_t count, void* pointer) {
    addNode(runtime, node, graph, after, count,
            [&](cudaStream_t stream) { api::cudaFreeAsync(runtime, pointer, stream); });
}

void api::cudaGraphAddChildGraphNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                     NodeList after, size_t count, cudaGraph_t child) {
    const auto copy = std::make_shared<Graph>(*graphOf(runtime, child));
    require(!copy->allocates, cudaErrorNotSupported);
    require(copy->order().size() == copy->nodes.size());
    addAction(runtime, node, graph, after, count, cudaGraphNodeTypeGraph,
              [&runtime, copy](Stream& stream) { launchGraph(runtime, *copy, stream); });
}

void api::cudaGraphAddEventRecordNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                      NodeList after, size_t count, cudaEvent_t event) {
    addAction(runtime, node, graph, after, count, cudaGraphNodeTypeEventRecord,
              [&runtime, event](Stream& stream) { api::cudaEventRecord(runtime, event, Runtime::handleOf(stream)); });
}

void api::cudaGraphAddEventWaitNode(Runtime& runtime, HostPointer<cudaGraphNode_t> node, cudaGraph_t graph,
                                    NodeList after, size_t count, cudaEvent_t event) {
    addAction(runtime, node, graph, after, count, cudaGraphNodeTypeWaitEvent, [&runtime, event](Stream& stream) {
        api::cudaStreamWaitEvent(runtime, Runtime::handleOf(stream), event, 0);
    });
}

void api::cudaGraphDestroyNode(Runtime& runtime, cudaGraphNode_t node) {
    Graph& graph = graphWith(runtime, node);
    graph.nodes.erase(idOf(node));
    for (auto& [id, other] : graph.nodes) other.after.erase(idOf(node));
}

void api::cudaGraphAddDependencies(Runtime& runtime, cudaGraph_t graph, NodeList from, NodeList to, size_t count) {
    Graph& changed = *graphOf(runtime, graph);
    for (size_t i = 0; i < count; i++) {
        cudaGraphNode_t earlier = (from + i).get();
        Graph::Node& later = nodeIn(changed, (to + i).get());
        require(&nodeIn(changed, earlier) != &later);
        require(later.after.insert(idOf(earlier)).second, cudaErrorInvalidValue, "The graph has that edge already.");
    }
}

void api::cudaGraphRemoveDependencies(Runtime& runtime, cudaGraph_t graph, NodeList from, NodeList to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        require(nodeIn(*graphOf(runtime, graph), (to + i).get()).after.erase(idOf((from + i).get())) != 0,
                cudaErrorInvalidValue, "The graph has no such edge.");
    }
}

void api::cudaGraphGetNodes(Runtime& runtime, cudaGraph_t graph, HostPointer<cudaGraphNode_t> nodes,
                            HostPointer<size_t> count) {
    std::vector<NodeId> all;
    for (const auto& [id, node] : graphOf(runtime, graph)->nodes) all.push_back(id);
    giveNodes(all, nodes, count);
}

void api::cudaGraphGetRootNodes(Runtime& runtime, cudaGraph_t graph, HostPointer<cudaGraphNode_t> nodes,
                                HostPointer<size_t> count) {
    std::vector<NodeId> roots;
    for (const auto& [id, node] : graphOf(runtime, graph)->nodes) {
        if (node.after.empty()) roots.push_back(id);
    }
    giveNodes(roots, nodes, count);
}

void api::cudaGraphGetEdges(Runtime& runtime, cudaGraph_t graph, HostPointer<cudaGraphNode_t> from,
                            HostPointer<cudaGraphNode_t> to, HostPointer<size_t> count) {
    std::vector<NodeId> starts;
    std::vector<NodeId> ends;
    for (const auto& [id, node] : graphOf(runtime, graph)->nodes) {
        starts.insert(starts.end(), node.after.begin(), node.after.end());
        ends.resize(starts.size(), id);
    }
    giveNodes(starts, from, count);
    giveNodes(ends, to, count);
}

void api::cudaGraphNodeGetType(Runtime& runtime, cudaGraphNode_t node, HostPointer<cudaGraphNodeType> type) {
    type.set(nodeIn(graphWith(runtime, node), node).work.nodeType);
}

// The arguments go one after another, where the client then points to them.
void api::cudaGraphKernelNodeGetParams(Runtime& runtime, cudaGraphNode_t node, HostPointer<cudaKernelNodeParams> launch,
                                       void* arguments) {
    const std::shared_ptr<const KernelCall> call = nodeIn(graphWith(runtime, node), node).work.call;
    require(call != nullptr, cudaErrorInvalidValue, "The node is no kernel's.");
    const machine::LaunchRequest& request = call->request;
    launch.set({const_cast<void*>(call->symbol),
                {request.grid.x, request.grid.y, request.grid.z},
                {request.block.x, request.block.y, request.block.z},
                static_cast<unsigned>(request.dynamicSharedBytes),
                nullptr,
                nullptr});
    auto at = reinterpret_cast<uint64_t>(arguments);
    for (const machine::KernelParameter& parameter : request.kernel->parameters) {
        if (arguments != nullptr)
            writeToHost(runtime, at, std::span(request.arguments).subspan(parameter.offset, parameter.size));
        at += machine::roundUp(parameter.size, alignof(std::max_align_t));
    }
}

void api::cudaGraphKernelNodeSetParams(Runtime& runtime, cudaGraphNode_t node, protocol::LaunchCall call) {
    changeNode(runtime, nullptr, node, launching(runtime, call));
}

void api::cudaGraphExecKernelNodeSetParams(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node,
                                           protocol::LaunchCall call) {
    changeNode(runtime, instance, node, launching(runtime, call));
}

void api::cudaGraphMemcpyNodeSetParams(Runtime& runtime, cudaGraphNode_t node,
                                       HostPointer<const cudaMemcpy3DParms> copy) {
    changeNode(runtime, nullptr, node, copying(runtime, copy));
}

void api::cudaGraphExecMemcpyNodeSetParams(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node,
                                           HostPointer<const cudaMemcpy3DParms> copy) {
    changeNode(runtime, instance, node, copying(runtime, copy));
}

void api::cudaGraphMemcpyNodeSetParams1D(Runtime& runtime, cudaGraphNode_t node, void* to, const void* from,
                                         size_t bytes, cudaMemcpyKind kind) {
    changeNode(runtime, nullptr, node, copying(runtime, to, from, bytes, kind));
}

void api::cudaGraphExecMemcpyNodeSetParams1D(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node, void* to,
                                             const void* from, size_t bytes, cudaMemcpyKind kind) {
    changeNode(runtime, instance, node, copying(runtime, to, from, bytes, kind));
}

void api::cudaGraphMemsetNodeSetParams(Runtime& runtime, cudaGraphNode_t node,
                                       HostPointer<const cudaMemsetParams> fill) {
    changeNode(runtime, nullptr, node, filling(runtime, fill));
}

void api::cudaGraphExecMemsetNodeSetParams(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node,
                                           HostPointer<const cudaMemsetParams> fill) {
    changeNode(runtime, instance, node, filling(runtime, fill));
}

void api::cudaGraphHostNodeSetParams(Runtime& runtime, cudaGraphNode_t node,
                                     HostPointer<const cudaHostNodeParams> call) {
    changeNode(runtime, nullptr, node, callingBack(runtime, call));
}

void api::cudaGraphExecHostNodeSetParams(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node,
                                         HostPointer<const cudaHostNodeParams> call) {
    changeNode(runtime, instance, node, callingBack(runtime, call));
}

} // namespace warpwise::engine
