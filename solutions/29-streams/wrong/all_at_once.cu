// Fails with requirement: the sums are right, but nothing is split, so nothing can overlap.
#include <algorithm>
#include <cstdio>

#include "check.h"

__global__ void add(const float *a, float *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        b[i] += a[i];
    }
}

// Computes h_b += h_a, and returns when h_b is ready. Both point to n floats in pinned memory, and n is at least 1.
// d_a and d_b are yours to use: each has room for n floats in device memory.
void addInChunks(const float *h_a, float *h_b, float *d_a, float *d_b, int n) {
    const size_t bytes = n * sizeof(float);
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));
    add<<<(n + 255) / 256, 256>>>(d_a, d_b, n);
    CHECK_LAUNCH();
    CHECK(cudaMemcpy(h_b, d_b, bytes, cudaMemcpyDeviceToHost));
}

int main() {
    const int n = 1003;
    const size_t bytes = n * sizeof(float);
    float *h_a, *h_b, *d_a, *d_b;
    CHECK(cudaMallocHost(&h_a, bytes));
    CHECK(cudaMallocHost(&h_b, bytes));
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    for (int i = 0; i < n; i++) {
        h_a[i] = i;
        h_b[i] = 0.5f * i;
    }

    addInChunks(h_a, h_b, d_a, d_b, n);
    printf("b[1] = %.1f, b[500] = %.1f, b[1002] = %.1f\n", h_b[1], h_b[500], h_b[1002]);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFreeHost(h_a));
    CHECK(cudaFreeHost(h_b));
    return 0;
}

// Earns 4 of 10.
