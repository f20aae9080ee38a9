// Copies, memsets, host functions, events and a child graph as nodes; edges added and removed; a captured kernel changed.
#include "../sample.h"
#if CUDART_VERSION >= 13000
#define EDGES(function, graph, from, to, count) function(graph, from, to, nullptr, count)
#else
#define EDGES(function, graph, from, to, count) function(graph, from, to, count)
#endif
#define TRY(...) (printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__)), cudaGetLastError())
constexpr int N = 32;

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount * threadIdx.x; }
void report(void *values) { printf("the host sees %d\n", static_cast<int *>(values)[N - 1]); }

int main() {
    OnDevice<int> d_a(N), d_b(N);
    int *h_a;
    cudaStream_t stream;
    cudaEvent_t event;
    OK(cudaMallocHost(&h_a, N * sizeof(int)));
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&event));

    cudaGraph_t child, graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add<<<1, N, 0, stream>>>(d_b.data, 1);
    OK(cudaStreamEndCapture(stream, &child));
    cudaGraphNode_t captured;
    size_t count = 1;
    cudaKernelNodeParams launch;
    OK(cudaGraphGetNodes(child, &captured, &count));
    OK(cudaGraphKernelNodeGetParams(captured, &launch));
    printf("captured: %u threads, amount %d, is add: %d\n", launch.blockDim.x, *(int *)launch.kernelParams[1], launch.func == (void *)add);
    int amount = 3;
    void *arguments[] = {&d_b.data, &amount};
    launch.kernelParams = arguments;
    OK(cudaGraphKernelNodeSetParams(captured, &launch));

    cudaGraphNode_t tell, back, inner, copy, fill, join, spare, record;
    cudaHostNodeParams call = {report, h_a};
    cudaMemsetParams halves = {d_a.data, 64, 0x0102, 2, 32, 2};
    cudaMemcpy3DParms across = {};
    across.srcPtr = make_cudaPitchedPtr(d_a.data, N * 4, N, 1);
    across.dstPtr = make_cudaPitchedPtr(d_b.data, N * 4, N, 1);
    across.extent = {N * 4, 1, 1};
    across.kind = cudaMemcpyDeviceToDevice;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemcpyNode1D(&back, graph, nullptr, 0, h_a, d_b.data, N * 4, cudaMemcpyDeviceToHost));
    OK(cudaGraphAddHostNode(&tell, graph, &back, 1, &call));
    OK(cudaGraphAddEventRecordNode(&record, graph, &tell, 1, event));
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &halves));
    OK(cudaGraphAddMemcpyNode(&copy, graph, &fill, 1, &across));
    OK(cudaGraphAddChildGraphNode(&inner, graph, &copy, 1, child));
    OK(cudaGraphAddEmptyNode(&join, graph, &inner, 1));
    OK(cudaGraphAddEmptyNode(&spare, graph, &join, 1));
    OK(EDGES(cudaGraphAddDependencies, graph, &join, &back, 1));
    OK(cudaGraphDestroyNode(spare));

    size_t nodes, roots, edges;
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
    OK(EDGES(cudaGraphGetEdges, graph, nullptr, nullptr, &edges));
    printf("%zu nodes, %zu roots, %zu edges, types", nodes, roots, edges);
    for (cudaGraphNode_t node : {captured, back, fill, tell, inner, join, record}) {
        cudaGraphNodeType type;
        OK(cudaGraphNodeGetType(node, &type));
        printf(" %d", type);
    }
    printf("\n");

    cudaGraphExec_t runnable;
    TRY(EDGES(cudaGraphAddDependencies, graph, &join, &back, 1));
    TRY(EDGES(cudaGraphAddDependencies, graph, &captured, &back, 1));
    TRY(EDGES(cudaGraphRemoveDependencies, graph, &fill, &back, 1));
    TRY(cudaGraphKernelNodeSetParams(fill, &launch));
    TRY(EDGES(cudaGraphAddDependencies, graph, &record, &fill, 1));
    TRY(cudaGraphInstantiate(&runnable, graph, 0));
    OK(EDGES(cudaGraphRemoveDependencies, graph, &record, &fill, 1));
    launch.blockDim.x = 2000;
    TRY(cudaGraphAddKernelNode(&spare, graph, nullptr, 0, &launch));

    OK(cudaGraphInstantiate(&runnable, graph, 0));
    halves.value = 0;
    OK(cudaGraphMemsetNodeSetParams(fill, &halves)); // which leaves the instance as it is
    OK(cudaGraphLaunch(runnable, stream));
    OK(cudaEventSynchronize(event));
    halves.value = 1;
    OK(cudaGraphExecMemsetNodeSetParams(runnable, fill, &halves));
    OK(cudaGraphLaunch(runnable, stream));
    OK(cudaStreamSynchronize(stream));
    cudaGraphExecUpdateResultInfo info;
    OK(cudaGraphExecUpdate(runnable, graph, &info));
    OK(cudaGraphLaunch(runnable, stream));
    OK(cudaGraphExecDestroy(runnable));
    OK(cudaStreamSynchronize(stream));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphDestroy(child));
    OK(cudaFreeHost(h_a));
}
