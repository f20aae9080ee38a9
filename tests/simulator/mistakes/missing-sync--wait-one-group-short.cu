// The wait leaves two groups in flight, and the older of them is read.
// SAYS leaves 2 groups
#include <cuda_pipeline.h>
#include "../sample.h"

__global__ void run(const int *in, int *out) {
    __shared__ int tiles[2][64];
    for (int stage = 0; stage < 2; stage++) {
        __pipeline_memcpy_async(&tiles[stage][threadIdx.x], &in[stage * 64 + threadIdx.x], 4);
        __pipeline_commit();
    }
#ifdef FIXED
    __pipeline_wait_prior(1);
#else
    __pipeline_wait_prior(2); // FAULT
#endif
    out[threadIdx.x] = tiles[0][threadIdx.x];
    __pipeline_wait_prior(0);
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
