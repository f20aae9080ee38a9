// Lesson 22: sum an array with a tree in each block, and then one atomic a block.
#include <cstdio>
#include <numeric>
#include <vector>

#include "check.h"

constexpr int THREADS = 256; // The tree needs a power of two.

__global__ void sumByAtomics(const int *a, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, a[i]);
    }
}

__global__ void sumByTree(const int *a, int *total, int n) {
    __shared__ int partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? a[i] : 0;
    __syncthreads();

    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
#ifdef TRUST_THE_WARP
        if (half <= 32) continue; // Wrong on purpose.
#endif
        __syncthreads();
    }

    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}

int main() {
    const int n = 100000;
    std::vector<int> h_a(n);
    for (int i = 0; i < n; i++) {
        h_a[i] = i % 1000;
    }
    const int expected = std::accumulate(h_a.begin(), h_a.end(), 0);

    int *d_a, *d_totals;
    int h_totals[2];
    CHECK(cudaMalloc(&d_a, n * sizeof(int)));
    CHECK(cudaMalloc(&d_totals, sizeof(h_totals)));
    CHECK(cudaMemcpy(d_a, h_a.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_totals, 0, sizeof(h_totals)));

    const int blocks = (n + THREADS - 1) / THREADS;
    sumByAtomics<<<blocks, THREADS>>>(d_a, &d_totals[0], n);
    CHECK_LAUNCH();
    sumByTree<<<blocks, THREADS>>>(d_a, &d_totals[1], n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_totals, d_totals, sizeof(h_totals), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_totals));

    printf("%d elements in %d blocks\n", n, blocks);
    printf("on the host: %d\n", expected);
    printf("by atomics:  %d\n", h_totals[0]);
    printf("by a tree:   %d\n", h_totals[1]);
    return 0;
}
