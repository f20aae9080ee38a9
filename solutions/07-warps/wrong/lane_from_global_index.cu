// Fails with wrong-output: warps start again in every block.
#include <cstdio>

#include "check.h"

// Lane 0 of each warp prints one line, such as "block 1, warp 2: size 16". Blocks are one-dimensional.
__global__ void rollCall() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int warp = i / warpSize;
    int lane = i % warpSize;
    if (lane == 0) {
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

// Earns 7 of 10.
