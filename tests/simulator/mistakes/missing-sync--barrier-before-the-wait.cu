// The barrier comes before the wait, so it orders nothing that was copied.
// SAYS only .*own copies
#include <cuda_pipeline.h>
#include "../sample.h"

__global__ void run(const int *in, int *out) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
#ifdef FIXED
    __syncthreads();
#endif
    out[threadIdx.x] = tile[63 - threadIdx.x]; // FAULT
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
