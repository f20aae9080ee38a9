// Threads write shared memory, and the copy engine reads it with no proxy fence between them.
#include "../sample.h"

__global__ void squares(int *out) {
    __shared__ __align__(16) int tile[128];
    tile[threadIdx.x] = threadIdx.x * threadIdx.x; // FAULT
#ifdef FIXED
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned from = unsigned(__cvta_generic_to_shared(tile));
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out), "r"(from) : "memory"); // FAULT
        asm volatile("cp.async.bulk.commit_group;");
        asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    }
}

int main() {
    OnDevice<int> d_out(128);
    squares<<<1, 128>>>(d_out.data);
    show("squares", d_out.back());
}
