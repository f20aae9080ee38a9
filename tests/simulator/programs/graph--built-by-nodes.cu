// A graph built node by node: a memset, two branches and a join. Then one kernel's argument changes.
#include "../sample.h"
constexpr int N = 96;

__global__ void add(const int *in, int *out, int amount) { out[threadIdx.x] = in[threadIdx.x] + amount * threadIdx.x; }
__global__ void join(const int *a, const int *b, int *out) { out[threadIdx.x] = a[threadIdx.x] - 2 * b[threadIdx.x]; }

cudaKernelNodeParams launchOf(void *kernel, void **arguments) {
    cudaKernelNodeParams launch = {};
    launch.func = kernel;
    launch.gridDim = dim3(1);
    launch.blockDim = dim3(N);
    launch.kernelParams = arguments;
    return launch;
}

int main() {
    OnDevice<int> source(N), left(N), right(N), result(N);
    cudaGraph_t graph;
    cudaGraphNode_t fill, branches[2], last;
    OK(cudaGraphCreate(&graph, 0));
    cudaMemsetParams sevens = {source.data, 0, 7, sizeof(int), N, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
    int three = 3, amount = 5;
    void *toLeft[] = {&source.data, &left.data, &three}, *toRight[] = {&source.data, &right.data, &amount};
    void *toJoin[] = {&left.data, &right.data, &result.data};
    cudaKernelNodeParams launches[] = {launchOf((void *)add, toLeft), launchOf((void *)add, toRight), launchOf((void *)join, toJoin)};
    for (int i = 0; i < 2; i++) OK(cudaGraphAddKernelNode(&branches[i], graph, &fill, 1, &launches[i]));
    OK(cudaGraphAddKernelNode(&last, graph, branches, 2, &launches[2]));
    cudaGraphExec_t runnable;
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    OK(cudaGraphLaunch(runnable, 0));
    show("first", result.back());
    amount = -1;
    OK(cudaGraphExecKernelNodeSetParams(runnable, branches[1], &launches[1]));
    OK(cudaGraphLaunch(runnable, 0));
    show("second", result.back());
    OK(cudaGraphExecDestroy(runnable));
    OK(cudaGraphDestroy(graph));
}
