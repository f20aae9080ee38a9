// The next tile is stored while the last product may still read this one.
// SAYS wait_group
#include <cuda_fp16.h>
#include "../hopper.h"

__global__ void run(const half *in, float *out) {
    __shared__ __align__(128) half tile[1024];
    float d[4] = {};
    for (int step = 0; step < 2; step++) {
        for (int i = threadIdx.x; i < 1024; i += 128) tile[i] = in[step * 1024 + i]; // FAULT
        proxyFence();
        __syncthreads();
        startProduct(d, tile);
#ifdef FIXED
        awaitProducts<0>();
#else
        awaitProducts<1>();
#endif
        __syncthreads();
    }
    awaitProducts<0>();
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

int main() {
    OnDevice<half> d_in(smallValues<half>(2048));
    OnDevice<float> d_out(256);
    run<<<1, 128>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
