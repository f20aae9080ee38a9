// Times a kernel that needs many registers, at several block sizes. It is meant for a GPU:
//     nvcc -O2 -arch=native -Icommon lessons/17-timing/registers.cu && ./a.out
#include <cstdio>

#include "check.h"

constexpr int N = 1 << 24;
constexpr int VALUES = 72;
constexpr int ROUNDS = 4;
constexpr int REPEATS = 20;

// The result is of no use. What matters is that each thread needs all its values at once.
__global__ void mix(float *a, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    float v[VALUES];
#pragma unroll
    for (int k = 0; k < VALUES; k++) {
        v[k] = a[i] + k;
    }
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < VALUES; k++) {
            v[k] -= 0.5f * v[(k + 1) % VALUES];
        }
    }
    a[i] = v[0];
}

int main() {
    cudaDeviceProp device;
    cudaFuncAttributes kernel;
    CHECK(cudaGetDeviceProperties(&device, 0));
    CHECK(cudaFuncGetAttributes(&kernel, mix));
    printf("%d registers a thread, %d an SM; at most %d threads a block\n", kernel.numRegs,
           device.regsPerMultiprocessor, kernel.maxThreadsPerBlock);

    float *d_a;
    CHECK(cudaMalloc(&d_a, N * sizeof(float)));
    CHECK(cudaMemset(d_a, 0, N * sizeof(float)));
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    for (int threads = 64; threads <= 1024; threads *= 2) {
        const int blocks = (N + threads - 1) / threads;
        mix<<<blocks, threads>>>(d_a, N, ROUNDS); // Warms up.
        const cudaError_t error = cudaGetLastError();
        if (error != cudaSuccess) {
            printf("%4d threads: %s\n", threads, cudaGetErrorString(error));
            continue;
        }
        CHECK(cudaEventRecord(start));
        for (int r = 0; r < REPEATS; r++) {
            mix<<<blocks, threads>>>(d_a, N, ROUNDS);
            CHECK_LAUNCH();
        }
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));

        float ms;
        int blocksPerSm;
        CHECK(cudaEventElapsedTime(&ms, start, stop));
        CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerSm, mix, threads, 0));
        printf("%4d threads: %.3f ms, %d blocks an SM, occupancy %.1f%%\n", threads, ms / REPEATS, blocksPerSm,
               100.0 * blocksPerSm * threads / device.maxThreadsPerMultiProcessor);
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(d_a));
    return 0;
}
