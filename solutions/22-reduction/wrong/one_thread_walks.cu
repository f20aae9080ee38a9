// Fails with over-budget: the minimum is right, but one thread reads the whole array.
#include <climits>
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void minByTree(const int *a, int *result, int n) {
    for (int i = 0; i < n; i++) {
        *result = min(*result, a[i]);
    }
}

// Leaves the smallest of n ints in *d_min, which holds INT_MAX at the start. n is at least 1.
void findMin(const int *d_a, int *d_min, int n) {
    minByTree<<<1, 1>>>(d_a, d_min, n);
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
