// Lesson 25: double an array, sharing the work among the threads in two ways.
// To time it on a GPU: make run-25 NVCCFLAGS="-DELEMENTS=67108864 -DTIMED"
#include <cstdio>
#include <vector>

#include "check.h"

#ifndef ELEMENTS
#define ELEMENTS 65536
#endif

// How many floats into its allocation each array starts.
#ifndef OFFSET
#define OFFSET 0
#endif

__global__ void doubleInChunks(const float *in, float *out, int n, int perThread) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < perThread; k++) {
        int i = t * perThread + k;
        if (i < n) {
            out[i] = 2 * in[i];
        }
    }
}

__global__ void doubleInterleaved(const float *in, float *out, int n, int perThread) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int threadsInGrid = gridDim.x * blockDim.x;
    for (int k = 0; k < perThread; k++) {
        int i = k * threadsInGrid + t;
        if (i < n) {
            out[i] = 2 * in[i];
        }
    }
}

// Prints the mean time of 20 launches, which means something only on a GPU.
template <typename Launch>
void printTime(Launch launch, size_t bytesMoved) {
    const int repeats = 20;
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    launch(); // warm up
    CHECK(cudaEventRecord(start));
    for (int k = 0; k < repeats; k++) {
        launch();
    }
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("    %.3f ms, %.0f GB/s\n", ms / repeats, bytesMoved / (ms / repeats) / 1e6);
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
}

using Kernel = void (*)(const float *, float *, int, int);

// Runs one version, and returns how many of its results are wrong.
int run(const char *name, Kernel kernel, int perThread, const std::vector<float> &h_in, const float *d_in,
        float *d_out) {
    const int n = h_in.size();
    const size_t bytes = n * sizeof(float);
    const int threads = 256;
    const int perBlock = threads * perThread;
    const int blocks = (n + perBlock - 1) / perBlock;
    auto launch = [&] {
        kernel<<<blocks, threads>>>(d_in, d_out, n, perThread);
        CHECK_LAUNCH();
    };

    std::vector<float> h_out(n);
    CHECK(cudaMemset(d_out, 0, bytes));
    launch();
    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    int errors = 0;
    for (int i = 0; i < n; i++) {
        errors += h_out[i] != 2 * h_in[i];
    }
    printf("%-11s %2d a thread, errors: %d\n", name, perThread, errors);
#ifdef TIMED
    printTime(launch, 2 * bytes);
#endif
    return errors;
}

int main() {
    const int n = ELEMENTS;
    std::vector<float> h_in(n);
    for (int i = 0; i < n; i++) {
        h_in[i] = i + 1;
    }
    float *d_inMemory, *d_outMemory;
    CHECK(cudaMalloc(&d_inMemory, (n + OFFSET) * sizeof(float)));
    CHECK(cudaMalloc(&d_outMemory, (n + OFFSET) * sizeof(float)));
    float *d_in = d_inMemory + OFFSET;
    float *d_out = d_outMemory + OFFSET;
    CHECK(cudaMemcpy(d_in, h_in.data(), n * sizeof(float), cudaMemcpyHostToDevice));

    int errors = 0;
    for (int perThread : {2, 4, 8, 32}) {
        errors += run("chunks", doubleInChunks, perThread, h_in, d_in, d_out);
    }
    errors += run("interleaved", doubleInterleaved, 32, h_in, d_in, d_out);

    CHECK(cudaFree(d_inMemory));
    CHECK(cudaFree(d_outMemory));
    return errors == 0 ? 0 : 1;
}
