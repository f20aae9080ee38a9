// Fails with wrong-result: the host's clock measures the queueing of the launches, and not their work.
// A GPU may not show it: only the simulator tells a trial which calls were made.
#include <chrono>
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void scale(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = 2.0f * in[i];
    }
}

void launchScale(const float *d_in, float *d_out, int n) {
    scale<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    CHECK_LAUNCH();
}

// Stores the mean time of one launch in *h_ms, and its bandwidth, in GB/s, in *h_bandwidth.
void timeScale(const float *d_in, float *d_out, int n, int repeats, float *h_ms, float *h_bandwidth) {
    launchScale(d_in, d_out, n); // Warms up.

    const auto start = std::chrono::steady_clock::now();
    for (int r = 0; r < repeats; r++) {
        launchScale(d_in, d_out, n);
    }
    const float total = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
    *h_ms = total / repeats;
    *h_bandwidth = 2.0 * n * sizeof(float) / (*h_ms * 1e6);
}

int main() {
    const int n = 1 << 16;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_in(n, 1.5f), h_out(n);
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    float ms = 0, bandwidth = 0;
    timeScale(d_in, d_out, n, 5, &ms, &bandwidth);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    printf("last element: %.1f\n", h_out[n - 1]);
    printf("%.4f ms, %.1f GB/s\n", ms, bandwidth);
    return 0;
}

// Earns 1 of 10.
