// Fails with wrong-result: the remainder is 0 when the last warp is full.
// A GPU may not show it: only the simulator tells a trial what each thread printed.
#include <cstdio>

#include "check.h"

// Lane 0 of each warp prints one line, such as "block 1, warp 2: size 16". Blocks are one-dimensional.
__global__ void rollCall() {
    int warp = threadIdx.x / warpSize;
    int lane = threadIdx.x % warpSize;
    if (lane == 0) {
        int lastWarp = (blockDim.x - 1) / warpSize;
        int size = warp == lastWarp ? blockDim.x % warpSize : warpSize;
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
