// The phase ends with the first of two copies.
// SAYS bytes
#include "../hopper.h"

__global__ void run(const int *in, int *out) {
    __shared__ __align__(16) int a[64], b[64];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) {
        initBarrier(&full, 1);
#ifdef FIXED
        arriveAndExpect(&full, sizeof a + sizeof b);
#else
        arriveAndExpect(&full, sizeof a);
#endif
        loadBulk(a, in, sizeof a, &full);
        loadBulk(b, in + 64, sizeof b, &full);
    }
    __syncthreads();
    waitFor(&full, 0);
    out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; // FAULT
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
