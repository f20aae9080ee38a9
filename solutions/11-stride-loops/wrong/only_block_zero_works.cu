// Fails with requirement: the numbers are right, but all blocks except one stand idle.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void saxpy(float a, const float *x, float *y, int n) {
    if (blockIdx.x == 0) {
        for (int i = threadIdx.x; i < n; i += blockDim.x) {
            y[i] = a * x[i] + y[i];
        }
    }
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_x(n), h_y(n);
    for (int i = 0; i < n; i++) {
        h_x[i] = i;
        h_y[i] = 1.0f;
    }

    float *d_x, *d_y;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMemcpy(d_x, h_x.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_y, h_y.data(), bytes, cudaMemcpyHostToDevice));

    saxpy<<<4, 32>>>(0.5f, d_x, d_y, n); // 128 threads for 1000 elements.
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_y.data(), d_y, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));

    printf("y[1] = %.1f, y[128] = %.1f, y[999] = %.1f\n", h_y[1], h_y[128], h_y[999]);
    return 0;
}

// Earns 4 of 10.
