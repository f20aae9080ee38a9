// Lesson 27: slide a filter along a signal, in three ways.
// To time it on a GPU: make run-27 NVCCFLAGS="-DELEMENTS=67108864 -DTIMED"
#include <cstdio>
#include <vector>

#include "check.h"

#ifndef ELEMENTS
#define ELEMENTS 65536
#endif

#ifndef RADIUS
#define RADIUS 8
#endif

constexpr int TAPS = 2 * RADIUS + 1;
constexpr int THREADS = 256;

__constant__ float c_filter[TAPS];

// The signal counts as 0 beyond both its ends.
__host__ __device__ float sampleAt(const float *in, int i, int n) {
    return i >= 0 && i < n ? in[i] : 0.0f;
}

__global__ void convolveNaive(const float *in, const float *filter, float *out, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        float sum = 0;
        for (int k = 0; k < TAPS; k++) {
            sum += filter[k] * sampleAt(in, i - RADIUS + k, n);
        }
        out[i] = sum;
    }
}

__global__ void convolveConstant(const float *in, float *out, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        float sum = 0;
        for (int k = 0; k < TAPS; k++) {
            sum += c_filter[k] * sampleAt(in, i - RADIUS + k, n);
        }
        out[i] = sum;
    }
}

__global__ void convolveTiled(const float *in, float *out, int n) {
    __shared__ float tile[THREADS + 2 * RADIUS];
    int first = blockIdx.x * THREADS;
#ifndef NO_HALO
    for (int s = threadIdx.x; s < THREADS + 2 * RADIUS; s += THREADS) {
        tile[s] = sampleAt(in, first - RADIUS + s, n);
    }
#else
    // Wrong on purpose: each thread loads only its own sample.
    tile[RADIUS + threadIdx.x] = sampleAt(in, first + threadIdx.x, n);
#endif
    __syncthreads();

    int i = first + threadIdx.x;
    if (i < n) {
        float sum = 0;
        for (int k = 0; k < TAPS; k++) {
            sum += c_filter[k] * tile[threadIdx.x + k];
        }
        out[i] = sum;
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

// Runs one version, and returns how many of its results differ from those expected.
template <typename Launch>
int run(const char *name, const std::vector<float> &expected, float *d_out, Launch launch) {
    const size_t bytes = expected.size() * sizeof(float);
    std::vector<float> h_out(expected.size());
    CHECK(cudaMemset(d_out, 0, bytes));
    launch();
    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    int errors = 0;
    for (size_t i = 0; i < expected.size(); i++) {
        errors += h_out[i] != expected[i];
    }
    printf("%-8s errors: %d\n", name, errors);
#ifdef TIMED
    printTime(launch, 2 * bytes);
#endif
    return errors;
}

int main() {
    // Small whole numbers keep every sum exact, so the results must be equal.
    const int n = ELEMENTS;
    std::vector<float> h_in(n), expected(n);
    float h_filter[TAPS];
    for (int k = 0; k < TAPS; k++) {
        h_filter[k] = k + 1;
    }
    for (int i = 0; i < n; i++) {
        h_in[i] = i % 101 + 1;
    }
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < TAPS; k++) {
            expected[i] += h_filter[k] * sampleAt(h_in.data(), i - RADIUS + k, n);
        }
    }

    const size_t bytes = n * sizeof(float);
    float *d_in, *d_filter, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_filter, sizeof h_filter));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_filter, h_filter, sizeof h_filter, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(c_filter, h_filter, sizeof h_filter));

    const int blocks = (n + THREADS - 1) / THREADS;
    int errors = run("naive", expected, d_out, [&] {
        convolveNaive<<<blocks, THREADS>>>(d_in, d_filter, d_out, n);
        CHECK_LAUNCH();
    });
    errors += run("constant", expected, d_out, [&] {
        convolveConstant<<<blocks, THREADS>>>(d_in, d_out, n);
        CHECK_LAUNCH();
    });
    errors += run("tiled", expected, d_out, [&] {
        convolveTiled<<<blocks, THREADS>>>(d_in, d_out, n);
        CHECK_LAUNCH();
    });

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_filter));
    CHECK(cudaFree(d_out));
    return errors == 0 ? 0 : 1;
}
