// A right answer in another style: a do-while loop whose first guess is a volatile read, after a stride loop.
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

__device__ float louder(float a, float b) {
    return fabsf(b) > fabsf(a) ? b : a;
}

__global__ void search(const float *samples, int n, unsigned *peak) {
    float mine = 0;
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < n; k += gridDim.x * blockDim.x) {
        mine = louder(mine, samples[k]);
    }
    unsigned now = *static_cast<volatile unsigned *>(peak), before;
    do {
        before = now;
        now = atomicCAS(peak, before, __float_as_uint(louder(__uint_as_float(before), mine)));
    } while (now != before);
}

void findPeak(const float *samples, float *peak, int n) {
    CHECK(cudaMemcpy(peak, samples, sizeof(float), cudaMemcpyDeviceToDevice));
    search<<<4, 64>>>(samples, n, reinterpret_cast<unsigned *>(peak));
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
