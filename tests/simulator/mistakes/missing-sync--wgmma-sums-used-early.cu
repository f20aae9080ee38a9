// The sums are used while the product may still be running.
#include <cuda_fp16.h>
#include "../sample.h"

__global__ void product(float *out) {
    __shared__ __align__(128) half tile[64 * 16];
    for (int i = threadIdx.x; i < 64 * 16; i += 128) tile[i] = half(float(i % 5));
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    uint64_t where = (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32;
    float d[4] = {};
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;" // FAULT
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(where));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#ifdef FIXED
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
#endif
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3]; // FAULT
}

int main() {
    OnDevice<float> d_out(128);
    product<<<1, 128>>>(d_out.data);
    show("sums", d_out.back());
}
