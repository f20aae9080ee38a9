// Fails with requirement: thread 0 loops over every element.
#include <cstdio>

#include "check.h"

constexpr int N = 256;

__global__ void scaleAdd(const int *a, const int *b, int *c, int n) {
    if (threadIdx.x == 0) {
        for (int i = 0; i < n; i++) {
            c[i] = 2 * a[i] + b[i];
        }
    }
}

int main() {
    int h_a[N], h_b[N], h_c[N] = {};

    const size_t bytes = N * sizeof(int);
    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));

    for (int i = 0; i < N; i++) {
        h_a[i] = i;
        h_b[i] = 1;
    }

    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));

    scaleAdd<<<1, N>>>(d_a, d_b, d_c, N);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_c, d_c, bytes, cudaMemcpyDeviceToHost));

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    int errors = 0;
    for (int i = 0; i < N; i++) {
        if (h_c[i] != 2 * i + 1) {
            errors++;
        }
    }
    printf("c[0] = %d, c[1] = %d, c[255] = %d\n", h_c[0], h_c[1], h_c[255]);
    printf("errors: %d\n", errors);
    return 0;
}

// Earns 4 of 10.
