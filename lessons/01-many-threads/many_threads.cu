// Lesson 01: one kernel, run by many threads.
#include <cstdio>

#include "check.h"

// The lesson changes this: make run-01 NVCCFLAGS=-DTHREADS=100
#ifndef THREADS
#define THREADS 4
#endif

#if defined(KEEP_THE_LOOP)
// Wrong on purpose.
__global__ void squares() {
    int n = blockDim.x;
    for (int i = 0; i < n; i++) {
        printf("Thread %d of %d: my square is %d\n", i, n, i * i);
    }
}
#elif defined(TWO_CALLS)
// Wrong on purpose.
__global__ void squares() {
    int i = threadIdx.x;
    printf("Thread %d: ", i);
    printf("my square is %d\n", i * i);
}
#else
__global__ void squares() {
    int i = threadIdx.x;
    int n = blockDim.x;
    printf("Thread %d of %d: my square is %d\n", i, n, i * i);
}
#endif

int main() {
    squares<<<1, THREADS>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
