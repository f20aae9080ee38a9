// Fails with race: all 32 lanes store to y[row], and only lane 0 holds the whole sum.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void dotEachRow(const float *m, const float *x, float *y, int rows, int cols) {
    int lane = threadIdx.x % 32;
    int row = blockIdx.x * WARPS + threadIdx.x / 32;
    if (row >= rows) return;

    float sum = 0.0f;
    for (int col = lane; col < cols; col += 32) {
        sum += m[row * cols + col] * x[col];
    }

    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, offset);
    }
    y[row] = sum;
}

// Computes y = m x. m is rows by cols in row-major order; x has cols elements, and y has rows.
void matrixTimesVector(const float *d_m, const float *d_x, float *d_y, int rows, int cols) {
    const int blocks = (rows + WARPS - 1) / WARPS; // A warp for each row.
    dotEachRow<<<blocks, THREADS>>>(d_m, d_x, d_y, rows, cols);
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

// Earns 7 of 10.
