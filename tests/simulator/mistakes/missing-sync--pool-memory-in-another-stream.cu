// Memory from cudaMallocAsync is used in a stream that does not wait for the allocation.
// SAYS cudaMallocAsync.*allocates
#include "../sample.h"

__global__ void fill(int *out) { out[threadIdx.x] = threadIdx.x; } // FAULT
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; } // FAULT

int main() {
    OnDevice<int> b(64);
    cudaStream_t first, second;
    cudaEvent_t event;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreate(&second));
    OK(cudaEventCreate(&event));
    int *a;
    OK(cudaMallocAsync(&a, 64 * sizeof(int), first)); // FAULT
#ifdef FIXED
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
#endif
    fill<<<1, 64, 0, second>>>(a);
    twice<<<1, 64, 0, second>>>(a, b.data);
    OK(cudaFreeAsync(a, second));
    show("result", b.back());
}
