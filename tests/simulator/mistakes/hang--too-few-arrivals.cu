// The barrier counts all the threads, and only the readers arrive.
// SAYS 32 more arrivals
#include "../hopper.h"

#ifdef FIXED
constexpr int READERS = 64;
#else
constexpr int READERS = 96;
#endif

__global__ void run(const int *in, int *out) {
    __shared__ __align__(16) int tile[64];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0) {
        initBarrier(&full, 1);
        initBarrier(&empty, READERS);
    }
    __syncthreads();
    for (int step = 0; step < 3; step++) {
        if (threadIdx.x == 64) {
            waitFor(&empty, (step + 1) % 2); // FAULT
            arriveAndExpect(&full, sizeof tile);
            loadBulk(tile, in + step * 64, sizeof tile, &full);
        } else if (threadIdx.x < 64) {
            waitFor(&full, step % 2);
            out[threadIdx.x] += tile[threadIdx.x];
            arrive(&empty);
        }
    }
}

int main() {
    OnDevice<int> d_in(smallValues<int>(192));
    OnDevice<int> d_out(256);
    run<<<1, 96>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
