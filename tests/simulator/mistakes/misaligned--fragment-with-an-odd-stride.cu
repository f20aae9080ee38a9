// Rows of 20 halves do not start at multiples of 16 bytes.
// SAYS stride
#include <mma.h>
#include "../sample.h"
using namespace nvcuda;

#ifdef FIXED
constexpr int STRIDE = 24;
#else
constexpr int STRIDE = 20;
#endif

__global__ void run(const half *in, float *out) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    wmma::load_matrix_sync(a, in, STRIDE); // FAULT
    wmma::load_matrix_sync(b, in, 16);
    wmma::mma_sync(sum, a, b, sum);
    wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

int main() {
    OnDevice<half> d_in(smallValues<half>(384));
    OnDevice<float> d_out(256);
    run<<<1, 32>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
