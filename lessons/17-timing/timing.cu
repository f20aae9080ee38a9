// Lesson 17: time a kernel with events, at every block size from 8 to 1024.
#include <chrono>
#include <cstdio>
#include <vector>

#include "check.h"

// Small, for the simulator. On a GPU: make run-17 NVCCFLAGS=-DELEMENTS=67108864
#ifndef ELEMENTS
#define ELEMENTS (1 << 14)
#endif

constexpr int REPEATS = 20;

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

#ifndef HOST_CLOCK
// Returns the mean time of one launch, in milliseconds.
float timeAdd(const float *d_a, const float *d_b, float *d_c, int n, int threads, int repeats) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    CHECK(cudaEventRecord(start));
    for (int r = 0; r < repeats; r++) {
        add<<<(n + threads - 1) / threads, threads>>>(d_a, d_b, d_c, n);
        CHECK_LAUNCH();
    }
    CHECK(cudaEventRecord(stop));
#ifndef NO_WAIT
    CHECK(cudaEventSynchronize(stop));
#endif

    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return ms / repeats;
}
#else
// Wrong on purpose: the clock stops before the kernels do.
float timeAdd(const float *d_a, const float *d_b, float *d_c, int n, int threads, int repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (int r = 0; r < repeats; r++) {
        add<<<(n + threads - 1) / threads, threads>>>(d_a, d_b, d_c, n);
        CHECK_LAUNCH();
    }
    const std::chrono::duration<float, std::milli> ms = std::chrono::steady_clock::now() - start;
    CHECK(cudaDeviceSynchronize());
    return ms.count() / repeats;
}
#endif

int main() {
    const int n = ELEMENTS;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_a(n), h_b(n), h_c(n);
    for (int i = 0; i < n; i++) {
        h_a[i] = i % 1000;
        h_b[i] = 0.5f * (i % 777);
    }
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("%d elements on %s\n", n, device.name);
    printf("warm-up: %.3f ms\n", timeAdd(d_a, d_b, d_c, n, 256, 1));

    int errors = 0;
    for (int threads = 8; threads <= 1024; threads *= 2) {
        CHECK(cudaMemset(d_c, 0, bytes));
        const float ms = timeAdd(d_a, d_b, d_c, n, threads, REPEATS);
        const double gigabytesPerSecond = 3.0 * bytes / (ms * 1e6);

        int blocksPerSm;
        CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerSm, add, threads, 0));
        const int warps = blocksPerSm * ((threads + 31) / 32);
        const int occupancy = 100 * warps / (device.maxThreadsPerMultiProcessor / 32);
        printf("%4d threads: %.3f ms, %.0f GB/s, occupancy %d%%\n", threads, ms, gigabytesPerSecond, occupancy);

        CHECK(cudaMemcpy(h_c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
        for (int i = 0; i < n; i++) {
            errors += h_c[i] != h_a[i] + h_b[i];
        }
    }
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    printf("errors: %d\n", errors);
    return errors == 0 ? 0 : 1;
}
