// A right answer in another style: no shared memory, and 4 x 4 results in the registers of each thread.
#include <cstdio>
#include <vector>

#include "check.h"

template <int R>
__global__ void outerProducts(const float *__restrict__ a, const float *__restrict__ b, float *c, int m, int depth, int n) {
    const int top = (blockIdx.x * blockDim.y + threadIdx.y) * R;
    const int left = blockIdx.y * 32 * R + threadIdx.x;
    float sums[R][R] = {};
    for (int k = 0; k < depth; ++k) {
        float u[R], v[R];
        for (int i = 0; i < R; ++i) {
            u[i] = a[min(top + i, m - 1) * depth + k];
            v[i] = b[k * n + min(left + 32 * i, n - 1)];
        }
        for (int i = 0; i < R * R; ++i) sums[i / R][i % R] = fmaf(u[i / R], v[i % R], sums[i / R][i % R]);
    }
    for (int i = 0; i < R * R; ++i) {
        const int y = top + i / R, x = left + 32 * (i % R);
        if (y < m && x < n) c[y * n + x] = sums[i / R][i % R];
    }
}

static void multiply(const float *a, const float *b, float *c, int m, int depth, int n) {
    outerProducts<4><<<dim3((m + 15) / 16, (n + 127) / 128), dim3(32, 4)>>>(a, b, c, m, depth, n);
    CHECK_LAUNCH();
}

int main() {
    const int rows = 2, inner = 3, cols = 2;
    const std::vector<float> h_a = {1, 2, 3, 4, 5, 6}, h_b = {1, 0, 0, 1, 2, 2};
    std::vector<float> h_c(rows * cols);

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, h_a.size() * sizeof(float)));
    CHECK(cudaMalloc(&d_b, h_b.size() * sizeof(float)));
    CHECK(cudaMalloc(&d_c, h_c.size() * sizeof(float)));
    CHECK(cudaMemcpy(d_a, h_a.data(), h_a.size() * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), h_b.size() * sizeof(float), cudaMemcpyHostToDevice));

    multiply(d_a, d_b, d_c, rows, inner, cols);

    CHECK(cudaMemcpy(h_c.data(), d_c, h_c.size() * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    printf("c = [%.1f, %.1f], [%.1f, %.1f]\n", h_c[0], h_c[1], h_c[2], h_c[3]);
    return 0;
}
