// Lesson 20: the largest of many floats, with an atomic operation that we build ourselves.
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

// Raises *address to value, unless it is already as high.
__device__ void atomicMaxFloat(float *address, float value) {
    int *bits = reinterpret_cast<int *>(address);
    float guess = -INFINITY;
    while (value > guess) {
        int found = atomicCAS(bits, __float_as_int(guess), __float_as_int(value));
        if (found == __float_as_int(guess)) {
            return;
        }
        guess = __int_as_float(found);
    }
}

__global__ void findMax(const float *values, float *highest, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
#if defined(NO_ATOMIC) // Wrong on purpose.
        if (values[i] > *highest) *highest = values[i];
#elif defined(AS_INTEGERS) // Wrong on purpose.
        atomicMax(reinterpret_cast<int *>(highest), __float_as_int(values[i]));
#else
        atomicMaxFloat(highest, values[i]);
#endif
    }
}

int main() {
    // Temperatures of a polar winter, from -60 to -20, with one mild reading among them.
    const int n = 10000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_values(n);
    for (int i = 0; i < n; i++) {
        h_values[i] = -60.0f + 0.5f * (i * 37 % 81);
    }
    h_values[5] = -3.5f;

    float *d_values, *d_highest;
    CHECK(cudaMalloc(&d_values, bytes));
    CHECK(cudaMalloc(&d_highest, sizeof(float)));
    CHECK(cudaMemcpy(d_values, h_values.data(), bytes, cudaMemcpyHostToDevice));

    float h_highest = -INFINITY;
    CHECK(cudaMemcpy(d_highest, &h_highest, sizeof(float), cudaMemcpyHostToDevice));

    const int threads = 256;
    findMax<<<(n + threads - 1) / threads, threads>>>(d_values, d_highest, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(&h_highest, d_highest, sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_values));
    CHECK(cudaFree(d_highest));

    float expected = -INFINITY;
    for (float value : h_values) {
        expected = std::fmax(expected, value);
    }
    printf("host's maximum:   %.1f\n", expected);
    printf("device's maximum: %.1f\n", h_highest);
    return h_highest == expected ? 0 : 1;
}
