// Only two of the four warps start the product.
// SAYS four warps
#include <cuda_fp16.h>
#include "../hopper.h"

__global__ void run(const half *in, float *out) {
    __shared__ __align__(128) half tile[1024];
    for (int i = threadIdx.x; i < 1024; i += 128) tile[i] = in[i];
    proxyFence();
    __syncthreads();
#ifndef FIXED
    if (threadIdx.x >= 64) return;
#endif
    float d[4] = {};
    startProduct(d, tile); // FAULT
    awaitProducts<0>();
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

int main() {
    OnDevice<half> d_in(smallValues<half>(1024));
    OnDevice<float> d_out(256);
    run<<<1, 128>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
