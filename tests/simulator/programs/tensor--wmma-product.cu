// Tensor cores through the wmma API: half inputs staged in padded shared tiles, float sums.
#include <cuda_fp16.h>
#include <mma.h>
#include "../sample.h"
using namespace nvcuda;
constexpr int M = 64, N = 96, K = 80;

__global__ void gemm(const half *a, const half *b, float *c) {
    __shared__ __align__(32) half tileA[32][24], tileB[16][40];
    int top = threadIdx.x / 64 * 16, left = threadIdx.x / 32 % 2 * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fromA;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> fromB;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < K; k += 16) {
        for (int i = threadIdx.x; i < 512; i += blockDim.x) {
            tileA[i / 16][i % 16] = a[(blockIdx.y * 32 + i / 16) * K + k + i % 16];
            tileB[i / 32][i % 32] = b[(k + i / 32) * N + blockIdx.x * 32 + i % 32];
        }
        __syncthreads();
        wmma::load_matrix_sync(fromA, &tileA[top][0], 24);
        wmma::load_matrix_sync(fromB, &tileB[0][left], 40);
        wmma::mma_sync(sum, fromA, fromB, sum);
        __syncthreads();
    }
    wmma::store_matrix_sync(c + (blockIdx.y * 32 + top) * N + blockIdx.x * 32 + left, sum, N, wmma::mem_row_major);
}

int main() {
    auto a = smallValues<half>(M * K), b = smallValues<half>(K * N);
    OnDevice<half> d_a(a), d_b(b);
    OnDevice<float> d_c(M * N);
    gemm<<<dim3(N / 32, M / 32), 128>>>(d_a.data, d_b.data, d_c.data);
    showProduct("c", a, b, d_c.back(), M, N, K, false);
}
