// Fails with bad-free: managed memory goes back through cudaFree, not delete[].
#include <cstdio>

#include "check.h"

constexpr int THREADS = 256;

__global__ void convert(const float *celsius, float *fahrenheit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        fahrenheit[i] = 1.8f * celsius[i] + 32;
    }
}

// Converts n temperatures, where n is at least 1. The caller may read them as soon as this returns.
void toFahrenheit(const float *celsius, float *fahrenheit, int n) {
    int blocks = (n + THREADS - 1) / THREADS;
    convert<<<blocks, THREADS>>>(celsius, fahrenheit, n);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    const int n = 1000;
    float *celsius, *fahrenheit;
    CHECK(cudaMallocManaged(&celsius, n * sizeof(float)));
    CHECK(cudaMallocManaged(&fahrenheit, n * sizeof(float)));

    for (int i = 0; i < n; i++) {
        celsius[i] = i - 40;
    }

    toFahrenheit(celsius, fahrenheit, n);

    printf("%.1f C = %.1f F\n", celsius[0], fahrenheit[0]);
    printf("%.1f C = %.1f F\n", celsius[140], fahrenheit[140]);
    printf("%.1f C = %.1f F\n", celsius[n - 1], fahrenheit[n - 1]);

    delete[] celsius;
    delete[] fahrenheit;
    return 0;
}

// Earns 7 of 10.
