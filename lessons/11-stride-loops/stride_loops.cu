// Lesson 11: add two vectors with fewer threads than elements, by letting each thread loop.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int N = 5000;

// The lesson changes this: make run-11 NVCCFLAGS=-DBLOCKS=4
#ifndef BLOCKS
#define BLOCKS 1
#endif

// For one block of any size.
__global__ void addBlockStride(const int *a, const int *b, int *c, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        c[i] = a[i] + b[i];
    }
}

// For any number of blocks of any size.
__global__ void addGridStride(const int *a, const int *b, int *c, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        c[i] = a[i] + b[i];
    }
}

// Copies a launch's result back, checks it and prints one row of the table.
void report(int blocks, int threads, const std::vector<int> &h_a, const std::vector<int> &h_b, const int *d_c) {
    std::vector<int> h_c(N);
    CHECK(cudaMemcpy(h_c.data(), d_c, N * sizeof(int), cudaMemcpyDeviceToHost));
    int errors = 0;
    for (int i = 0; i < N; i++) {
        if (h_c[i] != h_a[i] + h_b[i]) {
            errors++;
        }
    }
    const double share = static_cast<double>(N) / (blocks * threads);
    printf("%6d %8d %18.2f %9d %7d\n", blocks, threads, share, h_c[N - 1], errors);
}

int main() {
    const size_t bytes = N * sizeof(int);
    std::vector<int> h_a(N), h_b(N);
    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));

    for (int i = 0; i < N; i++) {
        h_a[i] = 2 * i;
        h_b[i] = static_cast<int>(0.6 * i);
    }
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    printf("blocks  threads  elements a thread  last sum  errors\n");
    printf("block-stride loop\n");
    for (int threads = 8; threads <= 1024; threads *= 2) {
        CHECK(cudaMemset(d_c, 0xff, bytes));
        addBlockStride<<<BLOCKS, threads>>>(d_a, d_b, d_c, N);
        CHECK_LAUNCH();
        report(BLOCKS, threads, h_a, h_b, d_c);
    }

    printf("grid-stride loop\n");
    for (int blocks : {1, 4, 20, 100}) {
        CHECK(cudaMemset(d_c, 0xff, bytes));
        addGridStride<<<blocks, 256>>>(d_a, d_b, d_c, N);
        CHECK_LAUNCH();
        report(blocks, 256, h_a, h_b, d_c);
    }

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return 0;
}
