// Fails with uninitialized-read: threads outside c leave, and nobody loads their cells of the tiles.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int TILE = 16;

__global__ void product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    if (row >= rows || col >= cols) return;

    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        tileA[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
        tileB[y][x] = start + y < inner && col < cols ? b[(start + y) * cols + col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            sum += tileA[y][k] * tileB[k][x];
        }
        __syncthreads();
    }
    if (row < rows && col < cols) {
        c[row * cols + col] = sum;
    }
}

// Computes c = a b. Stored row by row in device memory, a is rows x inner, b is inner x cols, and c is rows x cols.
void multiply(const float *d_a, const float *d_b, float *d_c, int rows, int inner, int cols) {
    dim3 blocks((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    product<<<blocks, dim3(TILE, TILE)>>>(d_a, d_b, d_c, rows, inner, cols);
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

// Earns 7 of 10.
