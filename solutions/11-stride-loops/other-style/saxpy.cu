// A right answer in another style: each thread takes one run of neighbouring elements, and has no stride.
#include <cstdio>
#include <numeric>
#include <vector>

#include "check.h"

__global__ void saxpy(const float factor, const float* __restrict__ in, float* __restrict__ inOut, const int count) {
    const long long workers = 1LL * blockDim.x * gridDim.x;
    const long long me = threadIdx.x + 1LL * blockDim.x * blockIdx.x;
    const long long length = (count + workers - 1) / workers;
    long long k = me * length;
    const long long end = min(k + length, static_cast<long long>(count));
    while (k < end) {
        inOut[k] = fmaf(factor, in[k], inOut[k]);
        ++k;
    }
}

int main() {
    constexpr int count = 1000;
    std::vector<float> both(2 * count, 1.0f);
    std::iota(both.begin(), both.begin() + count, 0.0f);

    float* device = nullptr;
    CHECK(cudaMalloc(&device, both.size() * sizeof(float)));
    CHECK(cudaMemcpy(device, both.data(), both.size() * sizeof(float), cudaMemcpyHostToDevice));
    saxpy<<<3, 50>>>(0.5f, device, device + count, count);
    CHECK_LAUNCH();
    CHECK(cudaMemcpy(both.data(), device + count, count * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device));
    std::printf("y[1] = %.1f, y[128] = %.1f, y[999] = %.1f\n", both[1], both[128], both[999]);
}
