// Lesson 08: add two vectors on the GPU, with one block and one thread for each element.
#include <cstdio>

#include "check.h"

constexpr int N = 1024;

// The lesson changes this: make run-08 NVCCFLAGS=-DTHREADS=2048
#ifndef THREADS
#define THREADS 1024
#endif

__global__ void add(const int *a, const int *b, int *c, int n) {
    int i = threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

int main() {
    // 1. Allocate.
    int h_a[N], h_b[N], h_c[N];
    int *d_a, *d_b, *d_c;
    const size_t bytes = N * sizeof(int);
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));

    // 2. Fill.
    for (int i = 0; i < N; i++) {
        h_a[i] = i;
        h_b[i] = N - i;
    }

    // 3. Copy in.
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));

    // 4. Launch.
    add<<<1, THREADS>>>(d_a, d_b, d_c, N);
    CHECK_LAUNCH();

    // 5. Copy out.
    CHECK(cudaMemcpy(h_c, d_c, bytes, cudaMemcpyDeviceToHost));

    // 6. Free.
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    int errors = 0;
    for (int i = 0; i < N; i++) {
        if (h_c[i] != h_a[i] + h_b[i]) {
            errors++;
        }
        if (i < 3 || i == N - 1) {
            printf("c[%d]: %d + %d = %d\n", i, h_a[i], h_b[i], h_c[i]);
        }
    }
    printf("errors: %d\n", errors);
    return errors == 0 ? 0 : 1;
}
