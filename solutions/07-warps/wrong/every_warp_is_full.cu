// Fails with wrong-output: the last warp of a block of 80 has 16 threads.
#include <cstdio>

#include "check.h"

// Lane 0 of each warp prints one line, such as "block 1, warp 2: size 16". Blocks are one-dimensional.
__global__ void rollCall() {
    int warp = threadIdx.x / warpSize;
    int lane = threadIdx.x % warpSize;
    if (lane == 0) {
        int size = warpSize;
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
