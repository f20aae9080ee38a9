// Fails with over-budget: the scan is right, but every thread adds up all the earlier totals again.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;

// All threads of the block must call this. Thread t gets the sum of the values of threads 0 to t.
__device__ int blockScan(int value) {
    __shared__ int sums[THREADS];
    int t = threadIdx.x;
    for (int offset = 1; offset < THREADS; offset *= 2) {
        sums[t] = value;
        __syncthreads(); // Everyone has written, so reading is safe.
        if (t >= offset) {
            value += sums[t - offset];
        }
        __syncthreads(); // Everyone has read, so writing is safe.
    }
    return value;
}

__global__ void scanBlocks(const int *in, int *out, int *totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? in[i] : 0;
    int sum = blockScan(value);
    if (i < n) {
        out[i] = sum - value;
    }
    if (threadIdx.x == THREADS - 1) {
        totals[blockIdx.x] = sum;
    }
}

__global__ void addStarts(int *out, const int *totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int start = 0;
        for (int b = 0; b < blockIdx.x; b++) {
            start += totals[b];
        }
        out[i] += start;
    }
}

// Sets d_out[i] to d_in[0] + ... + d_in[i - 1], and d_out[0] to 0. n is at least 1.
void exclusiveScan(const int *d_in, int *d_out, int n) {
    const int blocks = (n + THREADS - 1) / THREADS;
    int *d_totals;
    CHECK(cudaMalloc(&d_totals, blocks * sizeof(int)));

    scanBlocks<<<blocks, THREADS>>>(d_in, d_out, d_totals, n);
    CHECK_LAUNCH();
    if (blocks > 1) {
        addStarts<<<blocks, THREADS>>>(d_out, d_totals, n);
        CHECK_LAUNCH();
    }

    CHECK(cudaFree(d_totals));
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_in(n), h_out(n);
    for (int i = 0; i < n; i++) {
        h_in[i] = i % 7 + 1;
    }

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    exclusiveScan(d_in, d_out, n);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    printf("out[0] = %d, out[3] = %d, out[256] = %d, out[999] = %d\n", h_out[0], h_out[3], h_out[256], h_out[999]);
    return 0;
}

// Earns 7 of 10.
