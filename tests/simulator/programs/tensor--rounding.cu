// Tensor cores round in their own way. These inputs have full mantissas, so every bit of the sums shows it.
#include <cuda_fp16.h>
#include <mma.h>
#include "../sample.h"
using namespace nvcuda;
constexpr int K = 64;

__global__ void product(const half *a, const half *b, float *c) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fromA;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fromB;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < K; k += 16) {
        wmma::load_matrix_sync(fromA, a + k, K);
        wmma::load_matrix_sync(fromB, b + k, K);
        wmma::mma_sync(sum, fromA, fromB, sum);
    }
    wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}

int main() {
    std::vector<half> a(16 * K), b(16 * K);
    for (auto *matrix : {&a, &b})
        for (half &value : *matrix) {
            float size = float(1 << draw() % 8);
            value = half((int(draw() % 4001) - 2000) / 2000.0f * size);
        }
    OnDevice<half> d_a(a), d_b(b);
    OnDevice<float> d_c(256);
    product<<<1, 32>>>(d_a.data, d_b.data, d_c.data);
    auto c = d_c.back();
    for (int i = 0; i < 8; i++) printf("c[%d] = %a\n", i, c[i]);
    show("c", c);
}
