// A barrier does not wait for cp.async.
#include <cuda_pipeline.h>
#include "../sample.h"

__global__ void reverse(const int *in, int *out) {
    __shared__ int tile[128];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int)); // FAULT
    __pipeline_commit();
#ifdef FIXED
    __pipeline_wait_prior(0);
#endif
    __syncthreads();
    out[threadIdx.x] = tile[127 - threadIdx.x]; // FAULT
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128)), d_out(128);
    reverse<<<1, 128>>>(d_in.data, d_out.data);
    show("reversed", d_out.back());
}
