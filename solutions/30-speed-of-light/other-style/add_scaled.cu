// A right answer in another style: a stride loop over a struct of its own, and a second kernel for the tail.
#include <cstdio>
#include <vector>

#include "check.h"

struct alignas(16) Pack {
    float values[4];
};

__global__ void body(float a, const Pack *__restrict__ x, Pack *__restrict__ y, int packs) {
    for (int p = blockIdx.x * blockDim.x + threadIdx.x; p < packs; p += gridDim.x * blockDim.x) {
        const Pack from = x[p];
        Pack to = y[p];
        for (int k = 0; k < 4; ++k) to.values[k] = fmaf(a, from.values[k], to.values[k]);
        y[p] = to;
    }
}

__global__ void tail(float a, const float *x, float *y) {
    y[threadIdx.x] += a * x[threadIdx.x];
}

static void addScaled(float a, const float *x, float *y, int n) {
    const int whole = n & ~3;
    body<<<64, 128>>>(a, (const Pack *)x, (Pack *)y, whole / 4);
    if (whole < n) tail<<<1, n - whole>>>(a, x + whole, y + whole);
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
