// What nvcc knows without being told, for clangd. Clang's own CUDA headers break with each new toolkit, so an editor
// reads the toolkit's plain C++ API and these declarations instead. Nothing is ever compiled with them.
#pragma once
#pragma clang system_header

// Clang's <new> needs the first two.
extern "C" __attribute__((device)) void* malloc(__SIZE_TYPE__ bytes);
extern "C" __attribute__((device)) void free(void* memory);

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime.h>

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...)

// Clang turns <<<...>>> into one of these two.
extern "C" unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t sharedBytes = 0, void* stream = 0);
extern "C" unsigned cudaConfigureCall(dim3 blocks, dim3 threads, size_t sharedBytes = 0, void* stream = 0);

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*kernel)(Parameters...));
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind = cudaMemcpyDefault);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind = cudaMemcpyDefault);
template <class... Parameters>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void (*kernel)(Parameters...), int threads,
                                                          size_t sharedBytes);

// The device's own versions of the C library.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ void __assert_fail(const char* test, const char* file, unsigned line, const char* function);
__device__ float sqrtf(float), expf(float), logf(float), sinf(float), cosf(float), fabsf(float), floorf(float);
__device__ float ceilf(float), roundf(float), tanhf(float), __expf(float), __logf(float), __sinf(float), __cosf(float);
__device__ float fmaxf(float, float), fminf(float, float), powf(float, float), fmaf(float, float, float);
__device__ double sqrt(double), exp(double), log(double), sin(double), cos(double), fabs(double), pow(double, double);
__device__ int abs(int);
__device__ float2 make_float2(float, float);
__device__ float4 make_float4(float, float, float, float);
__device__ int4 make_int4(int, int, int, int);
}

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;
__device__ void __syncthreads();

#pragma clang force_cuda_host_device begin
int __syncthreads_count(int predicate), __syncthreads_and(int predicate), __syncthreads_or(int predicate);
void __syncwarp(unsigned mask = 0xffffffff);
void __threadfence(), __threadfence_block();
unsigned __activemask(), __ballot_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate), __any_sync(unsigned mask, int predicate);
template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize);
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = warpSize);
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = warpSize);
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int laneBits, int width = warpSize);

template <class T, class U>
T atomicAdd(T* address, U value);
template <class T, class U>
T atomicSub(T* address, U value);
template <class T, class U>
T atomicMin(T* address, U value);
template <class T, class U>
T atomicMax(T* address, U value);
template <class T, class U>
T atomicAnd(T* address, U value);
template <class T, class U>
T atomicOr(T* address, U value);
template <class T, class U>
T atomicExch(T* address, U value);
template <class T, class U>
T atomicInc(T* address, U limit);
template <class T, class U, class V>
T atomicCAS(T* address, U expected, V value);

template <class T, class U>
auto min(T a, U b) -> decltype(a + b);
template <class T, class U>
auto max(T a, U b) -> decltype(a + b);
template <class T>
T __ldg(const T* address);
int __popc(unsigned bits), __ffs(int bits), __clz(int bits);
int __float_as_int(float value);
unsigned __float_as_uint(float value);
float __int_as_float(int bits), __uint_as_float(unsigned bits), rsqrtf(float x), __fdividef(float x, float y);
long long clock64();
#pragma clang force_cuda_host_device end
