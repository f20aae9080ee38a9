// Fails with wrong-output: within one launch, no block waits for another.
// A GPU may not show it: its blocks can happen to keep in step.
#include <cstdio>

#include "check.h"

__global__ void callOut(int from) {
    for (int number = from; number >= 1; number--) {
        printf("station %d: %d\n", blockIdx.x, number);
    }
}

// Every station, a block of one thread, calls each number from `from` down to 1. Then the host prints "liftoff".
void countDown(int from, int stations) {
    callOut<<<stations, 1>>>(from);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    printf("liftoff\n");
}

int main() {
    countDown(3, 2);
    countDown(2, 2);
    return 0;
}

// Earns 1 of 10.
