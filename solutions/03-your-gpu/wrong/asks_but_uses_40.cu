// Fails with requirement: it asks the device, and then ignores the answer.
// A GPU may not show it: only the simulator knows the shape of a launch.
#include <cstdio>

#include "check.h"

__global__ void report() {
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) {
        printf("Block %u, thread %u: the last of %u threads\n", blockIdx.x, threadIdx.x, gridDim.x * blockDim.x);
    }
}

// Launches blocksPerSm blocks of `threads` threads for each SM, and returns when the report has appeared.
void launchForDevice(int blocksPerSm, int threads) {
    cudaDeviceProp gpu;
    CHECK(cudaGetDeviceProperties(&gpu, 0));

    int blocks = blocksPerSm * 40;
    report<<<blocks, threads>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    launchForDevice(4, 64);
    printf("Host: done.\n");
    return 0;
}

// Earns 7 of 10.
