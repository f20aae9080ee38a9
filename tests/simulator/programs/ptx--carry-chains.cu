// Inline PTX: carry chains, bit fields, lop3, prmt, scoped predicates, cache hints and shared addresses.
#include <cstdint>
#include <cstdio>
__global__ void run(const uint4 *in, uint32_t *out) {
    __shared__ uint32_t s[32];
    uint32_t lane, below, r[12];
    uint4 v;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(__cvta_generic_to_global(in + lane)));
    asm("{ add.cc.u32 %0, %3, %4; madc.lo.cc.u32 %1, %5, %6, 1; addc.u32 %2, 0, 0; }"
        : "=&r"(r[0]), "=&r"(r[1]), "=r"(r[2]) : "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w));
    asm("bfe.s32 %0, %1, %2, 7;" : "=r"(r[3]) : "r"(v.x), "r"(lane));
    asm("bfi.b32 %0, %1, %2, %3, 9;" : "=r"(r[4]) : "r"(v.x), "r"(v.y), "r"(lane));
    asm("lop3.b32 %0, %1, %2, %3, 0xE8;" : "=r"(r[5]) : "r"(v.x), "r"(v.y), "r"(below));
    asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(r[6]) : "r"(v.x), "r"(v.y), "r"(lane));
    asm volatile("{ .reg .u32 t; .reg .pred p; shfl.sync.up.b32 t|p, %1, 1, 0, -1; @p add.u32 t, t, %1; mov.u32 %0, t; }"
                 : "=r"(r[7]) : "r"(v.z));
    asm("{ .reg .pred p; .reg .u32 x; mov.u32 x, %1; mov.u32 %0, 0;\n"
        "AGAIN: shr.u32 x, x, 1; add.u32 %0, %0, 1; setp.ne.u32 p, x, 0; @p bra AGAIN; }" : "=r"(r[8]) : "r"(lane));
    uint32_t base = (uint32_t)__cvta_generic_to_shared(s);
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(base + 4 * lane), "r"(v.w) : "memory");
    asm volatile("bar.sync 0;" ::: "memory");
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(r[9]) : "r"(base + 4 * (31 - lane)) : "memory");
    asm("vadd.u32.u32.u32.add %0, %1.b0, %2.b2, %3;" : "=r"(r[10]) : "r"(v.x), "r"(v.y), "r"(lane));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(in));
    r[11] = __ldcs(&in[lane].y) + __fns(v.x, 0, 3);
    for (int k = 0; k < 12; k++)
        asm volatile("red.global.add.u32 [%0], %1;" ::"l"(out + k), "r"(r[k] * (lane + 1)) : "memory");
}
int main() {
    uint32_t h[140] = {}, *d;
    for (uint32_t i = 0; i < 128; i++) h[i] = (i + 1) * 2654435761u;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    run<<<1, 32>>>((uint4 *)d, d + 128);
    cudaMemcpy(h, d + 128, 48, cudaMemcpyDeviceToHost);
    for (int k = 0; k < 12; k++) printf("%d %08x\n", k, h[k]);
    cudaFree(d);
}
