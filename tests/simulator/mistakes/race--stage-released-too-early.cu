// The readers hand the stage back before they have read it.
// SAYS refill
#include "../hopper.h"

__global__ void run(const int *in, int *out) {
    __shared__ __align__(16) int tile[64];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0) {
        initBarrier(&full, 1);
        initBarrier(&empty, 64);
    }
    __syncthreads();
    for (int step = 0; step < 3; step++) {
        if (threadIdx.x == 64) {
            waitFor(&empty, (step + 1) % 2);
            arriveAndExpect(&full, sizeof tile);
            loadBulk(tile, in + step * 64, sizeof tile, &full);
        } else if (threadIdx.x < 64) {
            waitFor(&full, step % 2);
#ifdef FIXED
            out[threadIdx.x] += tile[threadIdx.x];
            arrive(&empty);
#else
            arrive(&empty);
            out[threadIdx.x] += tile[threadIdx.x]; // FAULT
#endif
        }
    }
}

int main() {
    OnDevice<int> d_in(smallValues<int>(192));
    OnDevice<int> d_out(256);
    run<<<1, 96>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
