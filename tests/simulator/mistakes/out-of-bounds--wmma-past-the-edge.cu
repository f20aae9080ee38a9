// A fragment loads 16 rows, and the matrix has only 10.
#include <mma.h>
#include "../sample.h"
using namespace nvcuda;

__global__ void gram(const half *a, float *c) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> rows;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> columns;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    wmma::load_matrix_sync(rows, a, 16); // FAULT
    wmma::load_matrix_sync(columns, a, 16); // FAULT
    wmma::mma_sync(sum, rows, columns, sum);
    wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}

int main() {
    auto a = smallValues<half>(10 * 16);
#ifdef FIXED
    a.resize(16 * 16, half(0.0f));
#endif
    OnDevice<half> d_a(a);
    OnDevice<float> d_c(256);
    gram<<<1, 32>>>(d_a.data, d_c.data);
    show("gram", d_c.back());
}
