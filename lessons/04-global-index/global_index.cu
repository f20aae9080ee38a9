// Lesson 04: give every thread of a grid a number of its own.
#include <cstdio>

#include "check.h"

// The lesson changes these: make run-04 NVCCFLAGS="-DBLOCKS=2 -DTHREADS=6"
#ifndef BLOCKS
#define BLOCKS 3
#endif
#ifndef THREADS
#define THREADS 4
#endif

__global__ void countOff() {
#ifndef FORGET_BLOCK_DIM
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#else
    int i = blockIdx.x + threadIdx.x; // Wrong on purpose.
#endif
    int total = gridDim.x * blockDim.x;
    printf("block %d, thread %d: index %d of %d\n", blockIdx.x, threadIdx.x, i, total);
}

int main() {
    countOff<<<BLOCKS, THREADS>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
