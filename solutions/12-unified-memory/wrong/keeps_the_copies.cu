// Fails with requirement: the arrays are managed, but the kernel still works on copies of them.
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
    const size_t bytes = n * sizeof(float);
    float *d_celsius, *d_fahrenheit;
    CHECK(cudaMalloc(&d_celsius, bytes));
    CHECK(cudaMalloc(&d_fahrenheit, bytes));
    CHECK(cudaMemcpy(d_celsius, celsius, bytes, cudaMemcpyHostToDevice));

    int blocks = (n + THREADS - 1) / THREADS;
    convert<<<blocks, THREADS>>>(d_celsius, d_fahrenheit, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(fahrenheit, d_fahrenheit, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_celsius));
    CHECK(cudaFree(d_fahrenheit));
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

    CHECK(cudaFree(celsius));
    CHECK(cudaFree(fahrenheit));
    return 0;
}

// Earns 0 of 10.
