// A wait covers only the copies that were committed.
// SAYS commit
#include <cuda_pipeline.h>
#include "../sample.h"

__global__ void run(const int *in, int *out) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4); // FAULT
#ifdef FIXED
    __pipeline_commit();
#endif
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
