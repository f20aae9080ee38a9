// Fails with wrong-result: main says liftoff, so countDown alone does not.
#include <cstdio>

#include "check.h"

__global__ void callOut(int number) {
    printf("station %d: %d\n", blockIdx.x, number);
}

// Every station, a block of one thread, calls each number from `from` down to 1. Then the host prints "liftoff".
void countDown(int from, int stations) {
    for (int number = from; number >= 1; number--) {
        callOut<<<stations, 1>>>(number);
        CHECK_LAUNCH();
    }
    CHECK(cudaDeviceSynchronize());
}

int main() {
    countDown(3, 2);
    printf("liftoff\n");
    countDown(2, 2);
    printf("liftoff\n");
    return 0;
}

// Earns 7 of 10.
