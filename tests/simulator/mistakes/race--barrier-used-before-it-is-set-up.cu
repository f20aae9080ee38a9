// Nothing keeps the others from the barrier until thread 0 has initialised it.
// SAYS initialis
#include "../hopper.h"

__global__ void run(const int *in, int *out) {
    __shared__ uint64_t all;
    if (threadIdx.x == 0) initBarrier(&all, 64); // FAULT
#ifdef FIXED
    __syncthreads();
#endif
    arrive(&all);
    waitFor(&all, 0);
    out[threadIdx.x] = in[threadIdx.x];
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
