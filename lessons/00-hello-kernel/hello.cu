// Lesson 00: run one function on the GPU.
#include <cstdio>

#include "check.h"

// The lesson changes this: make run-00 NVCCFLAGS=-DTHREADS=0
#ifndef THREADS
#define THREADS 1
#endif

__global__ void hello(int number) {
    printf("Device: hello! You sent me %d.\n", number);
}

int main() {
    printf("Host: launching the kernel.\n");
    hello<<<1, THREADS>>>(42);
    CHECK_LAUNCH();
#ifndef NO_WAIT
    CHECK(cudaDeviceSynchronize());
#endif
    printf("Host: done.\n");
    return 0;
}
