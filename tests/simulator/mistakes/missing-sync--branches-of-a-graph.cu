// A captured stream forks before the kernel whose results it needs.
// SAYS branch
#include "../sample.h"

__global__ void fill(int *out) { out[threadIdx.x] = threadIdx.x; } // FAULT
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; } // FAULT

int main() {
    OnDevice<int> a(64), b(64);
    cudaStream_t first, second;
    cudaEvent_t event;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreate(&second));
    OK(cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    fill<<<1, 64, 0, first>>>(a.data); // FAULT
#ifdef FIXED
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
#endif
    twice<<<1, 64, 0, second>>>(a.data, b.data); // FAULT
    OK(cudaEventRecord(event, second));
    OK(cudaStreamWaitEvent(first, event));
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamEndCapture(first, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    OK(cudaGraphLaunch(runnable, first));
    show("result", b.back());
}
