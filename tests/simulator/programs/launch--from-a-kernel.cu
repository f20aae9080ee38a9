// Kernels that launch kernels: a recursion, a stream of the device's own, a tail launch, and a launch that is refused.
// FLAGS -rdc=true
#include "../sample.h"

__global__ void mark(int *values, int n, int depth) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) values[i] = 3 * values[i] + depth + i;
    __syncthreads();
    if (n < 8 || threadIdx.x >= 2) return;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    mark<<<1, 16, 0, stream>>>(values + threadIdx.x * n / 2, n / 2, depth + 1);
    cudaStreamDestroy(stream);
}

__global__ void sum(const int *values, int n, double scale) {
    int total = 0;
    for (int i = 0; i < n; i++) total += values[i];
    printf("after all the others: %g\n", total * scale);
}

__global__ void start(int *values, int n) {
    sum<<<1, 1, 0, cudaStreamTailLaunch>>>(values, n, 0.5);
    mark<<<1, 2000>>>(values, n, 0);
    const cudaError_t error = cudaGetLastError();
    printf("too large a block: %s, and then %d\n", cudaGetErrorString(error), cudaGetLastError());
    mark<<<1, 32, 0, cudaStreamFireAndForget>>>(values, n, 1);
}

int main() {
    OnDevice<int> d_values(smallValues<int>(64));
    start<<<1, 1>>>(d_values.data, 64);
    show("values", d_values.back());
}
