// The lesson's naive and tiled kernels, with tiles small enough to draw.
#include <vector>

#include "check.h"

constexpr int TILE = 4;

__global__ void naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y;
    int col = blockIdx.x * TILE + threadIdx.x;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}

// Beyond its edges a matrix reads as 0, which adds nothing to a sum.
__device__ float at(const float *matrix, int row, int col, int n) {
    return row < n && col < n ? matrix[row * n + col] : 0.0f;
}

__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tileA[y][x] = at(a, row, start + x, n);
        tileB[y][x] = at(b, start + y, col, n);
        __syncthreads(); // The tiles are full.
        for (int k = 0; k < TILE; k++) {
            sum += tileA[y][k] * tileB[k][x];
        }
        __syncthreads(); // Everyone has finished with them.
    }
    if (row < n && col < n) {
        c[row * n + col] = sum;
    }
}

int main() {
    const int n = 3 * TILE;
    const size_t bytes = sizeof(float) * n * n;
    std::vector<float> h_a(n * n), h_b(n * n);
    for (int i = 0; i < n * n; i++) {
        h_a[i] = i % 7;
        h_b[i] = i % 5;
    }
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    const dim3 blocks(n / TILE, n / TILE), threads(TILE, TILE);
    naive<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
    tiled<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return 0;
}
