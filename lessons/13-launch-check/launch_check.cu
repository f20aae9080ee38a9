// Lesson 13: a launch that CUDA refuses says nothing until the program asks.
#include <cstdio>

#include "check.h"

constexpr int N = 2048;

__global__ void fill(int *data, int value, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = value;
    }
}

// An experiment: it asks about the launch last, to show that nothing else tells.
// In your own code, write CHECK_LAUNCH() on the line after the launch.
void fillAndReport(int *d_data, int blocks, int threads) {
    printf("fill<<<%d, %d>>>\n", blocks, threads);
    CHECK(cudaMemset(d_data, 0, N * sizeof(int)));

    fill<<<blocks, threads>>>(d_data, 7, N);

    int h_data[N];
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(h_data, d_data, N * sizeof(int), cudaMemcpyDeviceToHost));
    printf("  the wait and the copy succeeded: first = %d, last = %d\n", h_data[0], h_data[N - 1]);

#ifndef NEVER_ASK
    cudaError_t error = cudaGetLastError();
    printf("  cudaGetLastError: %s\n", cudaGetErrorString(error));
#endif
}

int main() {
    int *d_data;
    CHECK(cudaMalloc(&d_data, N * sizeof(int)));

    fillAndReport(d_data, 1, 2048);
    fillAndReport(d_data, 2, 1024);

#ifdef NULL_POINTER // Wrong on purpose: a good shape, but a bad pointer.
    printf("fill<<<2, 1024>>> with a null pointer\n");
    fill<<<2, 1024>>>(nullptr, 7, N);
    printf("  cudaGetLastError: %s\n", cudaGetErrorString(cudaGetLastError()));
    printf("  cudaDeviceSynchronize: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
#endif

    CHECK(cudaFree(d_data));
    return 0;
}
