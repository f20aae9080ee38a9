// Fails with wrong-result: the store is atomic, but the comparison before it is already out of date.
// A GPU may not show it: the outcome depends on timing.
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

// Replaces *address with value, if value is farther from zero. Many threads call this at once.
__device__ void atomicPeak(float *address, float value) {
    if (fabsf(value) > fabsf(*address)) {
        atomicExch(address, value);
    }
}

__global__ void offerSamples(const float *samples, float *peak, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicPeak(peak, samples[i]);
    }
}

// Sets *d_peak, which holds junk at first. Both pointers are to device memory, and n is at least 1.
void findPeak(const float *d_samples, float *d_peak, int n) {
    CHECK(cudaMemset(d_peak, 0, sizeof(float)));

    const int threads = 256;
    offerSamples<<<(n + threads - 1) / threads, threads>>>(d_samples, d_peak, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1000;
    std::vector<float> h_samples(n);
    for (int i = 0; i < n; i++) {
        h_samples[i] = (i * 37 % 101 - 50) / 100.0f;
    }
    h_samples[613] = -0.75f;

    float *d_samples, *d_peak;
    CHECK(cudaMalloc(&d_samples, n * sizeof(float)));
    CHECK(cudaMalloc(&d_peak, sizeof(float)));
    CHECK(cudaMemcpy(d_samples, h_samples.data(), n * sizeof(float), cudaMemcpyHostToDevice));

    findPeak(d_samples, d_peak, n);

    float h_peak;
    CHECK(cudaMemcpy(&h_peak, d_peak, sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_samples));
    CHECK(cudaFree(d_peak));

    printf("peak: %.2f\n", h_peak);
    return 0;
}

// Earns 7 of 10.
