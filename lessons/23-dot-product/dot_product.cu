// Lesson 23: a dot product, in which the lanes of a warp add up their values by shuffles.
#include <cstdio>
#include <numeric>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// All 32 lanes must call this. Lane 0 gets the sum of their values.
__device__ float warpSum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(ALL_LANES, value, offset);
    }
    return value;
}

__global__ void dotByTree(const float *a, const float *b, float *result, int n) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? a[i] * b[i] : 0.0f;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        atomicAdd(result, partial[0]);
    }
}

__global__ void dotByShuffles(const float *a, const float *b, float *result, int n) {
    __shared__ float warpSums[WARPS];
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int i = blockIdx.x * blockDim.x + threadIdx.x;

#ifndef SHUFFLE_IN_GUARD
    float sum = warpSum(i < n ? a[i] * b[i] : 0.0f);
#else
    float sum = i < n ? warpSum(a[i] * b[i]) : 0.0f; // Wrong on purpose.
#endif
    if (lane == 0) {
        warpSums[warp] = sum;
    }
    __syncthreads();

    if (warp == 0) {
        sum = warpSum(lane < WARPS ? warpSums[lane] : 0.0f);
        if (lane == 0) {
            atomicAdd(result, sum);
        }
    }
}

int main() {
    // Small whole numbers add exactly in a float, so the order of the additions cannot show.
    const int n = 100003;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_a(n), h_b(n);
    for (int i = 0; i < n; i++) {
        h_a[i] = i % 7;
        h_b[i] = i % 5;
    }
    const double expected = std::inner_product(h_a.begin(), h_a.end(), h_b.begin(), 0.0);

    float *d_a, *d_b, *d_results;
    float h_results[2];
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_results, sizeof(h_results)));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_results, 0, sizeof(h_results)));

    const int blocks = (n + THREADS - 1) / THREADS;
    dotByTree<<<blocks, THREADS>>>(d_a, d_b, &d_results[0], n);
    CHECK_LAUNCH();
    dotByShuffles<<<blocks, THREADS>>>(d_a, d_b, &d_results[1], n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_results, d_results, sizeof(h_results), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_results));

    printf("on the host: %.0f\n", expected);
    printf("by a tree:   %.0f\n", h_results[0]);
    printf("by shuffles: %.0f\n", h_results[1]);
    return 0;
}
