// Little work for each thread: this measures starting warps, and the checks on global memory.
#include "on_device.h"

__global__ void vectorAdd(const float* a, const float* b, float* out, int n) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < n) out[index] = a[index] + b[index];
}

int main(int argc, char** argv) {
    return measureOnDevice(argc, argv, vectorAddJob, [](const float* a, const float* b, float* out, int n) {
        vectorAdd<<<n / kBlock, kBlock>>>(a, b, out, n);
    });
}
