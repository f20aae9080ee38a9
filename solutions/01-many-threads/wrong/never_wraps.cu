// Fails with wrong-output: the last thread passes to a thread that does not exist.
#include <cstdio>

#include "check.h"

// Runs in one block of any size.
__global__ void ring() {
    int me = threadIdx.x;
    int next = me + 1;
    printf("Thread %d passes to thread %d\n", me, next);
}

int main() {
    ring<<<1, 5>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 7 of 10.
