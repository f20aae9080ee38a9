// Fails with over-budget: four floats a thread, loaded one by one, are still four requests.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void update(float a, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 4 * i; k < 4 * i + 4 && k < n; k++) {
        y[k] = a * x[k] + y[k];
    }
}

// Computes d_y = a * d_x + d_y. Both point to n floats in device memory, at multiples of 16 bytes, and n is at least 1.
void addScaled(float a, const float *d_x, float *d_y, int n) {
    update<<<(n + 1023) / 1024, 256>>>(a, d_x, d_y, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1003;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_x(n), h_y(n, 0.5f);
    for (int i = 0; i < n; i++) h_x[i] = i;

    float *d_x, *d_y;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMemcpy(d_x, h_x.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_y, h_y.data(), bytes, cudaMemcpyHostToDevice));

    addScaled(2.0f, d_x, d_y, n);

    CHECK(cudaMemcpy(h_y.data(), d_y, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));

    printf("y[1] = %.1f, y[999] = %.1f, y[1002] = %.1f\n", h_y[1], h_y[999], h_y[1002]);
    return 0;
}

// Earns 4 of 10.
