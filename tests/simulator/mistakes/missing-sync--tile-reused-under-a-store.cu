// The tile is filled again while a bulk copy still reads it.
// SAYS wait_group
#include "../hopper.h"

__global__ void run(const int *in, int *out) {
    __shared__ __align__(16) int tile[64];
    for (int step = 0; step < 2; step++) {
        tile[threadIdx.x] = in[step * 64 + threadIdx.x]; // FAULT
        proxyFence();
        __syncthreads();
        if (threadIdx.x == 0) storeBulk(out + step * 64, tile, sizeof tile);
#ifdef FIXED
        if (threadIdx.x == 0) awaitStores();
#endif
        __syncthreads();
    }
    if (threadIdx.x == 0) awaitStores();
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128));
    OnDevice<int> d_out(256);
    run<<<1, 64>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
