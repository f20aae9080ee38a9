// Lesson 23's ladder: a dot product at the speed of memory. -DLIBRARY adds CUB's sum of as many bytes.
// On a GPU: nvcc -O3 -arch=native -Icommon -DLIBRARY lessons/23-dot-product/ladder.cu && ./a.out [ELEMENTS]
#include <numeric>
#include <vector>

#ifdef LIBRARY
#include <cub/device/device_reduce.cuh>
#endif

#include "ladder.h"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int PER_THREAD = 32; // The pairs that a thread with a stride loop gets.

// All 32 lanes must call this. Lane 0 gets the sum of their values.
__device__ float warpSum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(ALL_LANES, value, offset);
    }
    return value;
}

// The lesson's two steps. All threads of the block must call this, and it adds their values to the result.
__device__ void addByShuffles(float value, float *result) {
    __shared__ float warpSums[WARPS];
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    float sum = warpSum(value);
    if (lane == 0) {
        warpSums[warp] = sum;
    }
    __syncthreads();
    if (warp == 0) {
        sum = warpSum(lane < WARPS ? warpSums[lane] : 0.0f);
        if (lane == 0) {
            atomicAdd(result, sum);
        }
    }
}

__global__ void dotByTree(const float *a, const float *b, float *result, int n) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? a[i] * b[i] : 0.0f;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        atomicAdd(result, partial[0]);
    }
}

__global__ void dotByShuffles(const float *a, const float *b, float *result, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    addByShuffles(i < n ? a[i] * b[i] : 0.0f, result);
}

__global__ void dotByStrides(const float *a, const float *b, float *result, int n) {
    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += a[i] * b[i];
    }
    addByShuffles(sum, result);
}

// The pointers a and b must be multiples of 16.
__global__ void dotByFours(const float *a, const float *b, float *result, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int last = n - 1 - first;
    float sum = first < n % 4 ? a[last] * b[last] : 0.0f; // What is left after the last group of four.
    for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
        float4 u = reinterpret_cast<const float4 *>(a)[i];
        float4 v = reinterpret_cast<const float4 *>(b)[i];
        sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
    }
    addByShuffles(sum, result);
}

#ifdef LIBRARY
void measureCubSum(int n) {
    const std::vector<float> h_values = randomValues<float>(n, -4, 4);
    const DeviceArray<float> d_array(h_values);
    const float *d_values = d_array;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceReduce::Sum(nullptr, scratchBytes, d_values, static_cast<float *>(nullptr), n));
    const DeviceArray<char> d_scratch(scratchBytes);

    const float expected = std::accumulate(h_values.begin(), h_values.end(), 0.0);
    Ladder<float> ladder({expected}, bytesMoved(1.0 * n * sizeof(float)));
    ladder.rung("cub::DeviceReduce::Sum",
                [&](float *d_total) { CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_values, d_total, n)); });
}
#endif

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"elements", 1 << 27, 100003, 1 << 29});
#ifdef LIBRARY
    measureCubSum(2 * n);
#endif

    // Small whole numbers of both signs keep every sum exact. A tolerance would hide a lost element among so many.
    const std::vector<float> h_a = randomValues<float>(n, -4, 4), h_b = randomValues<float>(n, -4, 4);
    const DeviceArray<float> d_a(h_a), d_b(h_b);
    const float expected = std::inner_product(h_a.begin(), h_a.end(), h_b.begin(), 0.0);

    Ladder<float> ladder({expected}, bytesMoved(2.0 * n * sizeof(float)));
    const auto rung = [&](const char *name, auto kernel, int perThread) {
        ladder.rung(name, [&](float *d_result) {
            CHECK(cudaMemsetAsync(d_result, 0, sizeof(float)));
            kernel<<<blocksFor(n, THREADS * perThread), THREADS>>>(d_a, d_b, d_result, n);
        });
    };
    rung("dotByTree", dotByTree, 1);
    rung("dotByShuffles", dotByShuffles, 1);
    rung("dotByStrides", dotByStrides, PER_THREAD);
    rung("dotByFours", dotByFours, PER_THREAD);
    return 0;
}
