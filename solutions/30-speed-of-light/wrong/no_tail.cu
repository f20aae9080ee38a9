// Fails with wrong-output: nobody updates the floats after the last whole group.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void update(float a, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 u = reinterpret_cast<const float4 *>(x)[i];
        float4 v = reinterpret_cast<const float4 *>(y)[i];
        reinterpret_cast<float4 *>(y)[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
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

// Earns 7 of 10.
