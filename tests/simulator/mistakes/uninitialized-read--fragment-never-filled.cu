// The sums start as junk.
// SAYS fill_fragment
#include <mma.h>
#include "../sample.h"
using namespace nvcuda;

__global__ void run(const half *in, float *out) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
#ifdef FIXED
    wmma::fill_fragment(sum, 0.0f);
#endif
    wmma::load_matrix_sync(a, in, 16);
    wmma::load_matrix_sync(b, in, 16);
    wmma::mma_sync(sum, a, b, sum); // FAULT
    wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

int main() {
    OnDevice<half> d_in(smallValues<half>(256));
    OnDevice<float> d_out(256);
    run<<<1, 32>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
