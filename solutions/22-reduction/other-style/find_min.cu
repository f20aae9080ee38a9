// Another right answer: a grid-stride loop, a tree of neighbours, and a second launch in place of atomics.
#include <climits>
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void minOfEachBlock(const int *in, int *out, int n) {
    extern __shared__ int best[];
    int mine = INT_MAX;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine = min(mine, in[i]);
    best[threadIdx.x] = mine;
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * gap) == 0) best[threadIdx.x] = min(best[threadIdx.x], best[threadIdx.x + gap]);
    }
    if (threadIdx.x == 0) out[blockIdx.x] = best[0];
}

void findMin(const int *d_a, int *d_min, int n) {
    const int blocks = 40, threads = 128;
    int *d_partial;
    CHECK(cudaMalloc(&d_partial, blocks * sizeof(int)));
    minOfEachBlock<<<blocks, threads, threads * sizeof(int)>>>(d_a, d_partial, n);
    CHECK_LAUNCH();
    minOfEachBlock<<<1, threads, threads * sizeof(int)>>>(d_partial, d_min, blocks);
    CHECK_LAUNCH();
    CHECK(cudaFree(d_partial));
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
