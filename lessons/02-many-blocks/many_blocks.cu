// Lesson 02: a launch of several blocks.
#include <cstdio>

#include "check.h"

// The lesson changes these: make run-02 NVCCFLAGS="-DBLOCKS=1 -DTHREADS=2048"
#ifndef BLOCKS
#define BLOCKS 3
#endif
#ifndef THREADS
#define THREADS 2
#endif

__global__ void rollCall() {
    printf("Block %u of %u, thread %u of %u\n", blockIdx.x, gridDim.x, threadIdx.x, blockDim.x);
}

int main() {
    rollCall<<<BLOCKS, THREADS>>>();
#ifndef NO_CHECK
    CHECK_LAUNCH();
#endif
    CHECK(cudaDeviceSynchronize());
    printf("Host: asked for %d threads in all.\n", BLOCKS * THREADS);
    return 0;
}
