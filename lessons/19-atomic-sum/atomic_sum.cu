// Lesson 19: many threads add into one total.
#include <cstdio>
#include <vector>

#include "check.h"

// The lesson changes this: make run-19 NVCCFLAGS=-DTOTAL=float
#ifndef TOTAL
#define TOTAL int
#endif
using Total = TOTAL;

#ifndef NO_ATOMIC
__global__ void sum(const int *values, Total *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, values[i]);
    }
}
#else
// Wrong on purpose.
__global__ void sum(const int *values, Total *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        *total += values[i];
    }
}
#endif

int main() {
    const int n = 500000;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_values(n);
    int expected = 0;
    for (int i = 0; i < n; i++) {
        h_values[i] = i % 99 + 1;
        expected += h_values[i];
    }

    int *d_values;
    CHECK(cudaMalloc(&d_values, bytes));
    CHECK(cudaMemcpy(d_values, h_values.data(), bytes, cudaMemcpyHostToDevice));

    Total *d_total;
    CHECK(cudaMalloc(&d_total, sizeof(Total)));
    CHECK(cudaMemset(d_total, 0, sizeof(Total)));

    const int threads = 256;
    sum<<<(n + threads - 1) / threads, threads>>>(d_values, d_total, n);
    CHECK_LAUNCH();

    Total h_total;
    CHECK(cudaMemcpy(&h_total, d_total, sizeof(Total), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_values));
    CHECK(cudaFree(d_total));

    const int total = static_cast<int>(h_total);
    printf("host's sum:   %d\n", expected);
    printf("device's sum: %d\n", total);
    return total == expected ? 0 : 1;
}
