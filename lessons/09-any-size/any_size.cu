// Lesson 09: add two vectors of any length, with as many blocks as it takes.
#include <cstdio>
#include <vector>

#include "check.h"

// The lesson changes this: make run-09 NVCCFLAGS=-DELEMENTS=1000000
#ifndef ELEMENTS
#define ELEMENTS (1 << 20)
#endif

#ifndef NO_GUARD
__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}
#else
// Wrong on purpose.
__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}
#endif

int main() {
    const int n = ELEMENTS;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_a(n), h_b(n), h_c(n);
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));

    for (int i = 0; i < n; i++) {
        h_a[i] = i;
        h_b[i] = 2.0f * i;
    }
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    add<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    // One float addition rounds the same way on both sides, so the sums must be equal.
    int errors = 0;
    for (int i = 0; i < n; i++) {
        if (h_c[i] != h_a[i] + h_b[i]) {
            errors++;
        }
    }
    printf("%d elements\n", n);
    printf("%d blocks of %d: %d threads, %d spare\n", blocks, threads, blocks * threads, blocks * threads - n);
    printf("last sum: %.0f + %.0f = %.0f\n", h_a[n - 1], h_b[n - 1], h_c[n - 1]);
    printf("errors: %d\n", errors);
    return errors == 0 ? 0 : 1;
}
