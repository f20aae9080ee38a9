// The lesson's reversal, for four elements. Each thread is in a warp of its own, and so goes at its own pace.
#include "check.h"

constexpr int THREADS = 4;

__global__ void reverse(const int *in, int *out) {
    if (threadIdx.x > 0) return; // Lane 0 only.
    __shared__ int tile[THREADS];
    int t = threadIdx.y;
    tile[t] = in[t];
#ifndef NO_BARRIER
    __syncthreads();
#endif
    int partner = THREADS - 1 - t;
    out[t] = tile[partner];
}

int main() {
    const int h_in[THREADS] = {10, 20, 30, 40};
    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, sizeof(h_in)));
    CHECK(cudaMalloc(&d_out, sizeof(h_in)));
    CHECK(cudaMemcpy(d_in, h_in, sizeof(h_in), cudaMemcpyHostToDevice));

    reverse<<<1, dim3(32, THREADS)>>>(d_in, d_out);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return 0;
}
