// Row softmax in the style of machine-learning kernels: 16-byte packs, opt-in shared memory, cudaLaunchKernelEx.
#include <cfloat>
#include <cstdio>
struct alignas(16) Pack { float v[4]; };
template <bool Max> __device__ __forceinline__ float warpAll(float x) {
    for (int m = warpSize / 2; m; m >>= 1) {
        float y = __shfl_xor_sync(-1u, x, m);
        x = Max ? fmaxf(x, y) : x + y;
    }
    return x;
}
template <bool Max> __device__ float blockAll(float x) {
    static __shared__ float part[32];
    x = warpAll<Max>(x);
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = x;
    __syncthreads();
    return warpAll<Max>(threadIdx.x % 32 < blockDim.x / 32 ? part[threadIdx.x % 32] : Max ? -FLT_MAX : 0.f);
}
__global__ void __launch_bounds__(96, 1) softmax(Pack *rows) {
    extern __shared__ Pack cache[];
    Pack &p = cache[threadIdx.x * 40] = rows[blockIdx.x * 96 + threadIdx.x];
    float top = blockAll<true>(fmaxf(fmaxf(p.v[0], p.v[1]), fmaxf(p.v[2], p.v[3]))), sum = 0;
    for (float &x : p.v) sum += x = rintf(exp2f(x - top + 8));
    sum = blockAll<false>(sum);
    for (float &x : p.v) x /= sum;
    __stcs((float4 *)rows + blockIdx.x * 96 + threadIdx.x, reinterpret_cast<float4 &>(p));
}
int main() {
    float h[3 * 384];
    Pack *d;
    for (int i = 0; i < 3 * 384; i++) h[i] = i * i % 7 + i / 384;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    cudaFuncSetAttribute(softmax, cudaFuncAttributeMaxDynamicSharedMemorySize, 61440);
    cudaFuncSetCacheConfig(softmax, cudaFuncCachePreferShared);
    cudaLaunchConfig_t config = {dim3(3), dim3(96), 61440};
    puts(cudaGetErrorName(cudaLaunchKernelEx(&config, softmax, d)));
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 3 * 384; i += 101) printf("%.4g\n", h[i]);
    cudaFree(d);
}
