// Exercise 07: one thread of each warp reports how many threads its warp has.
// Check your answer with: make check-07
#include <cstdio>

#include "check.h"

// Lane 0 of each warp prints one line, such as "block 1, warp 2: size 16". Blocks are one-dimensional.
__global__ void rollCall() {
    // TODO: Work out this thread's warp within its block, and its lane.

    // TODO: In lane 0 only, work out how many threads the warp has, and print the line.
}

int main() {
    rollCall<<<2, 80>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
