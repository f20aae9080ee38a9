// Fails with wrong-output: all the lanes of a warp print its line.
#include <cstdio>

#include "check.h"

// Lane 0 of each warp prints one line, such as "block 1, warp 2: size 16". Blocks are one-dimensional.
__global__ void rollCall() {
    int warp = threadIdx.x / warpSize;
    int lane = threadIdx.x % warpSize;
    if (lane < warpSize) {
        int remaining = blockDim.x - threadIdx.x;
        int size = min(remaining, warpSize);
        printf("block %d, warp %d: size %d\n", blockIdx.x, warp, size);
    }
}

int main() {
    rollCall<<<2, 80>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 1 of 10.
