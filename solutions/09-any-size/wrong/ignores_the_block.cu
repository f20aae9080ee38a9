// Fails with wrong-output: every block writes the first 128 elements.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS_PER_BLOCK = 128;

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

// Computes d_c = d_a + d_b. All three point to n floats in device memory, and n is at least 1.
void addVectors(const float *d_a, const float *d_b, float *d_c, int n) {
    int blocks = (n + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    add<<<blocks, THREADS_PER_BLOCK>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_a(n), h_b(n), h_c(n);
    for (int i = 0; i < n; i++) {
        h_a[i] = i;
        h_b[i] = 0.5f * i;
    }

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    addVectors(d_a, d_b, d_c, n);

    CHECK(cudaMemcpy(h_c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    printf("c[1] = %.1f, c[128] = %.1f, c[999] = %.1f\n", h_c[1], h_c[128], h_c[999]);
    return 0;
}

// Earns 7 of 10.
