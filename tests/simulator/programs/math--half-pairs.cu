// half and half2 arithmetic, comparisons, conversions, shuffles and atomics, printed as bits.
#include <cstdio>
#include <cuda_fp16.h>
__device__ unsigned bits(__half2 v) { return __half_as_ushort(v.x) | (unsigned)__half_as_ushort(v.y) << 16; }
__global__ void table(unsigned *out, __half2 *pair, __half *single) {
    const int t = threadIdx.x;
    __half2 a = __floats2half2_rn(t * 0.25f - 3, t + 0.5f), b = __float2half2_rn(1.5f);
    unsigned *o = out + t * 14;
    *o++ = bits(__hfma2(a, b, a));
    *o++ = bits(__hsub2_sat(a, b));
    *o++ = bits(__h2div(a, __float2half2_rn(4.f)));
    *o++ = bits(__hgt2(a, b));
    *o++ = __hle2_mask(a, b);
    *o++ = bits(__hmax2(__habs2(a), __hneg2(__lowhigh2highlow(a))));
    *o++ = bits(h2floor(a)) ^ bits(h2rint(a)) << 1;
    *o++ = bits(__shfl_xor_sync(~0u, a, 5));
    *o++ = __half2int_rd(a.x) * 100 + __half2uint_ru(a.y);
    *o++ = bits(__halves2half2(__float2half_rz(t * 3001.f), __int2half_ru(2049 + t)));
    *o++ = bits(__halves2half2(__double2half(t * 1e-7), __ll2half_rd(-4097LL * t)));
    *o++ = __hbge2(a, b) + 2 * __hisinf(__float2half(t * 4000.f));
    *o++ = bits(__hcmadd(a, b, b));
    *o++ = __half2int_rn(hsqrt(__int2half_rn(t * t))) + __half2int_rn(hexp2(__int2half_rn(t % 6)));
    atomicAdd(pair, a);
    atomicAdd(single + t % 3, __float2half(0.5f));
}
int main() {
    unsigned *d, h[32][14];
    __half *sums, s[5];
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&sums, sizeof s);
    cudaMemset(sums, 0, sizeof s);
    table<<<1, 32>>>(d, (__half2 *)sums, sums + 2);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaMemcpy(s, sums, sizeof s, cudaMemcpyDeviceToHost);
    for (int t = 0; t < 32; t += 3, puts(""))
        for (unsigned v : h[t]) printf(" %08x", v);
    for (__half v : s) printf("%g\n", __half2float(v));
    cudaFree(d);
    cudaFree(sums);
}
