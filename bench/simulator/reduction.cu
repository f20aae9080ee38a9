// Nine barriers for one addition a thread: this measures barriers, and warps that diverge.
#include "on_device.h"

__global__ void treeSums(const float* in, float* out) {
    __shared__ float partial[kBlock];
    const int me = threadIdx.x;
    partial[me] = in[blockIdx.x * kBlock + me];
    __syncthreads();
    for (int stride = kBlock / 2; stride > 0; stride /= 2) {
        if (me < stride) partial[me] += partial[me + stride];
        __syncthreads();
    }
    if (me == 0) out[blockIdx.x] = partial[0];
}

int main(int argc, char** argv) {
    return measureOnDevice(argc, argv, reductionJob, [](const float* in, const float*, float* out, int n) {
        treeSums<<<n / kBlock, kBlock>>>(in, out);
    });
}
