// A bfloat16 dot product through shared memory, with rounding modes and packed atomics.
#include <cstdio>
#include <cuda_bf16.h>
using bf = __nv_bfloat16;
using bf2 = __nv_bfloat162;
__global__ void fill(bf *x) { x[threadIdx.x] = __int2bfloat16_rn((int)threadIdx.x % 5 - 2); }
__global__ void dot(const bf2 *__restrict__ x, bf2 *total) {
    __shared__ bf2 part[16];
    const int t = threadIdx.x;
    bf2 v = __ldg(x + blockIdx.x * 16 + t);
    part[t] = __hmul2(v, v);
    for (int s = 8; s; s /= 2) {
        __syncthreads();
        if (t < s) part[t] = __hadd2(part[t], part[t + s]);
    }
    if (!t) atomicAdd(total, part[0]);
}
__global__ void roundings(float f) {
    for (int k = 0; k < 4; k++, f *= -3.3f) {
        bf down = __float2bfloat16_rd(f), up = __float2bfloat16_ru(f);
        printf("%04x %04x %04x %04x %d %g\n", __bfloat16_as_ushort(down), __bfloat16_as_ushort(up),
               __bfloat16_as_ushort(__float2bfloat16_rz(f)), __bfloat16_as_ushort(__double2bfloat16(f)),
               __bfloat162int_rz(up), __bfloat162float(__hmax(down, __hneg(up))));
    }
}
int main() {
    bf *x;
    bf2 *total, h;
    cudaMalloc(&x, 96 * sizeof *x);
    cudaMalloc(&total, sizeof h);
    cudaMemset(total, 0, sizeof h);
    fill<<<1, 96>>>(x);
    dot<<<3, 16>>>(reinterpret_cast<bf2 *>(x), total);
    roundings<<<1, 1>>>(3.14159f);
    cudaMemcpy(&h, total, sizeof h, cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    printf("%g %g\n", __bfloat162float(h.x), __bfloat162float(h.y));
    cudaFree(x);
    cudaFree(total);
}
