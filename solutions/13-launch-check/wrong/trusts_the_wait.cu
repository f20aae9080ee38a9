// Fails with failed-launch: a refused launch queues nothing, so the wait succeeds.
#include <cstdio>

#include "check.h"

constexpr int N = 2048;

__global__ void fill(int *data, int value, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = value;
    }
}

// Tries to fill `threads` ints with 7, using one block of that many threads.
// Returns whether CUDA accepted the launch. A refusal must not spoil the next try.
bool tryFill(int *d_data, int threads) {
    fill<<<1, threads>>>(d_data, 7, threads);
    return cudaDeviceSynchronize() == cudaSuccess;
}

// Returns the most threads that a block may have, according to the device.
int blockLimit() {
    cudaDeviceProp device{};
    CHECK(cudaGetDeviceProperties(&device, 0));
    return device.maxThreadsPerBlock;
}

void report(int *d_data, int threads) {
    CHECK(cudaMemset(d_data, 0, N * sizeof(int)));
    bool accepted = tryFill(d_data, threads);

    int h_data[N];
    CHECK(cudaMemcpy(h_data, d_data, N * sizeof(int), cudaMemcpyDeviceToHost));
    int filled = 0;
    for (int value : h_data) {
        if (value == 7) {
            filled++;
        }
    }
    printf("%d threads: %s, %d filled\n", threads, accepted ? "accepted" : "refused", filled);
}

int main() {
    int *d_data;
    CHECK(cudaMalloc(&d_data, N * sizeof(int)));

    report(d_data, 512);
    report(d_data, 1024);
    report(d_data, 1025);
    report(d_data, 2048);

    int limit = blockLimit();
    printf("the device's own limit: %d\n", limit);
    report(d_data, limit);

    CHECK(cudaFree(d_data));
    return 0;
}

// Earns 1 of 10.
