// A kernel uses memory after the graph that allocated it has freed it too.
// SAYS released|freed
#include "../sample.h"

__global__ void fill(int *out) { out[threadIdx.x] = threadIdx.x; } // FAULT
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; } // FAULT

int main() {
    OnDevice<int> b(64);
    cudaStream_t first;
    OK(cudaStreamCreate(&first));
    int *a;
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&a, 64 * sizeof(int), first));
    fill<<<1, 64, 0, first>>>(a);
#ifdef FIXED
    twice<<<1, 64, 0, first>>>(a, b.data);
#endif
    OK(cudaFreeAsync(a, first));
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamEndCapture(first, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    OK(cudaGraphLaunch(runnable, first));
    OK(cudaGraphLaunch(runnable, first));
#ifndef FIXED
    twice<<<1, 64, 0, first>>>(a, b.data); // FAULT
#endif
    show("result", b.back());
}
