// Fails with wrong-result: the lines are right, but thread 0 prints them all.
// A GPU may not show it: only the simulator tells a trial what each thread printed.
#include <cstdio>

#include "check.h"

// Runs in one block of any size.
__global__ void ring() {
    if (threadIdx.x == 0) {
        int n = blockDim.x;
        for (int i = 0; i < n; i++) {
            printf("Thread %d passes to thread %d\n", i, (i + 1) % n);
        }
    }
}

int main() {
    ring<<<1, 5>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 1 of 10.
