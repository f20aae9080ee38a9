// Fails with over-budget: the sums are right, but the lanes of a warp read 32 different rows.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;

__global__ void dotEachRow(const float *m, const float *x, float *y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0.0f;
    for (int col = 0; col < cols; col++) {
        sum += m[row * cols + col] * x[col];
    }
    y[row] = sum;
}

// Computes y = m x. m is rows by cols in row-major order; x has cols elements, and y has rows.
void matrixTimesVector(const float *d_m, const float *d_x, float *d_y, int rows, int cols) {
    const int blocks = (rows + THREADS - 1) / THREADS;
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

// Earns 4 of 10.
