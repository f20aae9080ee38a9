// Exercise 01: the threads of a block stand in a ring, and each names the next.
#include <cstdio>

#include "check.h"

// Runs in one block of any size.
__global__ void ring() {
    int me = threadIdx.x;
    int next = (me + 1) % blockDim.x;
    printf("Thread %d passes to thread %d\n", me, next);
}

int main() {
    ring<<<1, 5>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
