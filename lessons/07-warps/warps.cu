// Lesson 07: threads run in warps of 32, and a branch can split a warp.
#include <cstdio>

#include "check.h"

// Two lanes speak for each warp, to keep the output short.
__device__ void report(int warp, int lane, const char *side, unsigned together) {
    if (lane < 2) {
        printf("thread %2d is warp %d, lane %d: %-5s with lanes %08x\n", threadIdx.x, warp, lane, side, together);
    }
}

__global__ void chooseSide() {
    int warp = threadIdx.x / warpSize;
    int lane = threadIdx.x % warpSize;

#ifndef BY_LANE
    bool goLeft = warp % 2 == 0;
#else
    bool goLeft = lane % 2 == 0; // Splits every warp, on purpose.
#endif
    if (goLeft) {
        report(warp, lane, "left", __activemask());
    } else {
        report(warp, lane, "right", __activemask());
    }
}

int main() {
    chooseSide<<<1, 80>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
