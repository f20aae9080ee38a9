// Another right answer: a block for each row, exchanges by xor, and an atomic for each warp.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void addRowProducts(const float *m, const float *x, float *y, int cols) {
    const float *row = m + size_t(blockIdx.x) * cols;
    float sum = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum = fmaf(row[c], x[c], sum);
    for (int bit = 1; bit < warpSize; bit <<= 1) sum += __shfl_xor_sync(~0u, sum, bit);
    if (threadIdx.x % warpSize == 0) atomicAdd(y + blockIdx.x, sum);
}

void matrixTimesVector(const float *d_m, const float *d_x, float *d_y, int rows, int cols) {
    CHECK(cudaMemset(d_y, 0, rows * sizeof(float)));
    addRowProducts<<<rows, 128>>>(d_m, d_x, d_y, cols);
    CHECK_LAUNCH();
}

int main() {
    const int rows = 2, cols = 3;
    const std::vector<float> h_m = {1, 2, 3, 4, 5, 6}, h_x = {1, 10, 100};
    std::vector<float> h_y(rows);

    float *d_m, *d_x, *d_y;
    CHECK(cudaMalloc(&d_m, rows * cols * sizeof(float)));
    CHECK(cudaMalloc(&d_x, cols * sizeof(float)));
    CHECK(cudaMalloc(&d_y, rows * sizeof(float)));
    CHECK(cudaMemcpy(d_m, h_m.data(), rows * cols * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_x, h_x.data(), cols * sizeof(float), cudaMemcpyHostToDevice));

    matrixTimesVector(d_m, d_x, d_y, rows, cols);

    CHECK(cudaMemcpy(h_y.data(), d_y, rows * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_m));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));

    printf("y = {%.1f, %.1f}\n", h_y[0], h_y[1]);
    return 0;
}
