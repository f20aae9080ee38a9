// wgmma reads what threads have stored, with only a barrier between them.
// SAYS fence.proxy.async
#include <cuda_fp16.h>
#include "../hopper.h"

__global__ void run(const half *in, float *out) {
    __shared__ __align__(128) half tile[1024];
    for (int i = threadIdx.x; i < 1024; i += 128) tile[i] = in[i]; // FAULT
    __syncthreads();
#ifdef FIXED
    proxyFence();
#endif
    float d[4] = {};
    startProduct(d, tile);
    awaitProducts<0>();
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

int main() {
    OnDevice<half> d_in(smallValues<half>(1024));
    OnDevice<float> d_out(256);
    run<<<1, 128>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
