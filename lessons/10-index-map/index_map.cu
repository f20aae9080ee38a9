// Lesson 10: every thread signs the element that it takes, and the host prints the signatures.
#include <cstdio>

#include "check.h"

constexpr int N = 10;

// The lesson changes this: make run-10 NVCCFLAGS=-DTHREADS=3
#ifndef THREADS
#define THREADS 4
#endif

struct Owner {
    int block;
    int thread;
};

#ifndef FORGET_BLOCK_DIM
__global__ void sign(Owner *owners, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        owners[i].block = blockIdx.x;
        owners[i].thread = threadIdx.x;
    }
}
#else
// Wrong on purpose.
__global__ void sign(Owner *owners, int n) {
    int i = blockIdx.x + threadIdx.x;
    if (i < n) {
        owners[i].block = blockIdx.x;
        owners[i].thread = threadIdx.x;
    }
}
#endif

int main() {
    Owner h_owners[N];
    Owner *d_owners;
    const size_t bytes = N * sizeof(Owner);
    CHECK(cudaMalloc(&d_owners, bytes));
    CHECK(cudaMemset(d_owners, 0xff, bytes)); // Every int is now -1, for "nobody".

    const int blocks = (N + THREADS - 1) / THREADS;
    sign<<<blocks, THREADS>>>(d_owners, N);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_owners, d_owners, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_owners));

    printf("%d blocks of %d threads, %d spare\n", blocks, THREADS, blocks * THREADS - N);
    printf("element");
    for (int i = 0; i < N; i++) {
        printf("%3d", i);
    }
    printf("\nblock  ");
    for (const Owner &owner : h_owners) {
        printf("%3d", owner.block);
    }
    printf("\nthread ");
    for (const Owner &owner : h_owners) {
        printf("%3d", owner.thread);
    }
    printf("\n");
    return 0;
}
