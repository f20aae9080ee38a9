// Lesson 06: a launch only queues work, and the host goes on until it asks to wait.
#include <cstdio>

#include "check.h"

__global__ void work(int step) {
    printf("device: step %d, block %d\n", step, blockIdx.x);
}

int main() {
    work<<<2, 1>>>(1);
    CHECK_LAUNCH();
#ifdef WAIT_AT_ONCE
    CHECK(cudaDeviceSynchronize());
#endif
    printf("host: the first launch has returned\n");

    work<<<2, 1>>>(2);
    CHECK_LAUNCH();

#ifndef NO_WAIT
    CHECK(cudaDeviceSynchronize());
#endif
    printf("host: all done\n");
    return 0;
}
