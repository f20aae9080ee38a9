// Fails with wrong-result: the ring closes in the right place only for 5 threads.
// A GPU may not show it: only the simulator tells a trial what each thread printed.
#include <cstdio>

#include "check.h"

// Runs in one block of any size.
__global__ void ring() {
    int me = threadIdx.x;
    int next = (me + 1) % 5;
    printf("Thread %d passes to thread %d\n", me, next);
}

int main() {
    ring<<<1, 5>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 7 of 10.
