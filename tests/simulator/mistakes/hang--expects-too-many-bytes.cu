// The barrier expects both tiles' bytes, and only one tile is copied.
#include "../sample.h"

__device__ unsigned inShared(const void *p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ bool tryWait(uint64_t *barrier, int parity) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" // FAULT
                 : "=r"(done) : "r"(inShared(barrier)), "r"(parity) : "memory");
    return done;
}

__global__ void doubled(const int *in, int *out) {
    __shared__ __align__(16) int tiles[2][64];
    __shared__ uint64_t full;
#ifdef FIXED
    unsigned expected = sizeof tiles[0];
#else
    unsigned expected = sizeof tiles;
#endif
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(inShared(&full)) : "memory");
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(inShared(&full)), "r"(expected) : "memory"); // FAULT
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];"
                     ::"r"(inShared(tiles[0])), "l"(in), "r"(inShared(&full)) : "memory");
    }
    __syncthreads();
    while (!tryWait(&full, 0)) {} // FAULT
    out[threadIdx.x] = 2 * tiles[0][threadIdx.x];
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64)), d_out(64);
    doubled<<<1, 64>>>(d_in.data, d_out.data);
    show("doubled", d_out.back());
}
