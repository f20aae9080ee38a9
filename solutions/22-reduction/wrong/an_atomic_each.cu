// Fails with over-budget: the minimum is right, but every element costs an atomic.
#include <climits>
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;

__global__ void minByTree(const int *a, int *result, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicMin(result, a[i]);
    }
}

// Leaves the smallest of n ints in *d_min, which holds INT_MAX at the start. n is at least 1.
void findMin(const int *d_a, int *d_min, int n) {
    const int blocks = (n + THREADS - 1) / THREADS;
    minByTree<<<blocks, THREADS>>>(d_a, d_min, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1000;
    std::vector<int> h_a(n);
    for (int i = 0; i < n; i++) {
        h_a[i] = (i - 700) * (i - 700) - 42;
    }
    int h_min = INT_MAX;

    int *d_a, *d_min;
    CHECK(cudaMalloc(&d_a, n * sizeof(int)));
    CHECK(cudaMalloc(&d_min, sizeof(int)));
    CHECK(cudaMemcpy(d_a, h_a.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_min, &h_min, sizeof(int), cudaMemcpyHostToDevice));

    findMin(d_a, d_min, n);

    CHECK(cudaMemcpy(&h_min, d_min, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_min));

    printf("smallest: %d\n", h_min);
    return 0;
}

// Earns 4 of 10.
