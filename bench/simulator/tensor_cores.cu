// A product of halves, with a warp for each tile of 16 by 16.
#include <mma.h>

#include "on_device.h"

namespace wmma = nvcuda::wmma;

constexpr int kWidth = 512;
constexpr int kWarps = 4;

__global__ void tensorMatmul(const half* a, const half* b, float* out) {
    const int x = (blockIdx.x * kWarps + threadIdx.y) * kTile, y = blockIdx.y * kTile;
    wmma::fragment<wmma::matrix_a, kTile, kTile, kTile, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, kTile, kTile, kTile, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, kTile, kTile, kTile, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int k = 0; k < kWidth; k += kTile) {
        wmma::load_matrix_sync(left, &a[y * kWidth + k], kWidth);
        wmma::load_matrix_sync(right, &b[k * kWidth + x], kWidth);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(&out[y * kWidth + x], sums, kWidth, wmma::mem_row_major);
}

int main(int argc, char** argv) {
    return measureOnDevice<half>(argc, argv, matmulJob<kWidth>, [](const half* a, const half* b, float* out, int rows) {
        tensorMatmul<<<dim3(kWidth / kTile / kWarps, rows / kTile), dim3(32, kWarps)>>>(a, b, out);
    });
}
