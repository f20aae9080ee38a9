// Lesson 22's ladder: a sum, from an atomic for each element to the speed of memory. -DLIBRARY adds CUB's sum.
// On a GPU: nvcc -O3 -arch=native -Icommon -DLIBRARY lessons/22-reduction/ladder.cu && ./a.out [ELEMENTS]
#include <numeric>
#include <vector>

#ifdef LIBRARY
#include <cub/device/device_reduce.cuh>
#endif

#include "ladder.h"

constexpr int THREADS = 256;   // The tree needs a power of two.
constexpr int PER_THREAD = 64; // The elements that a thread with a stride loop gets.

// The lesson's tree. All threads of the block must call this, and it adds their values to the total.
__device__ void addByTree(int value, int *total) {
    __shared__ int partial[THREADS];
    int t = threadIdx.x;
    partial[t] = value;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}

__global__ void sumByAtomics(const int *a, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, a[i]);
    }
}

__global__ void sumByTree(const int *a, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    addByTree(i < n ? a[i] : 0, total);
}

__global__ void sumByStrides(const int *a, int *total, int n) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += a[i];
    }
    addByTree(sum, total);
}

// The pointer a must be a multiple of 16.
__global__ void sumByFours(const int *a, int *total, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = first < n % 4 ? a[n - 1 - first] : 0; // What is left after the last group of four.
    for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
        int4 v = reinterpret_cast<const int4 *>(a)[i];
        sum += v.x + v.y + v.z + v.w;
    }
    addByTree(sum, total);
}

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"elements", 1 << 28, 100003});
    // Values of both signs keep every partial sum far from overflow.
    const std::vector<int> h_a = randomValues<int>(n, -1000, 1000);
    const DeviceArray<int> d_a(h_a);
    Ladder<int> ladder({std::accumulate(h_a.begin(), h_a.end(), 0)}, bytesMoved(1.0 * n * sizeof(int)));

#ifdef LIBRARY
    const int *d_values = d_a;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceReduce::Sum(nullptr, scratchBytes, d_values, static_cast<int *>(nullptr), n));
    const DeviceArray<char> d_scratch(scratchBytes);
    ladder.rung("cub::DeviceReduce::Sum",
                [&](int *d_total) { CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_values, d_total, n)); });
#endif

    const auto rung = [&](const char *name, auto kernel, int perThread) {
        ladder.rung(name, [&](int *d_total) {
            CHECK(cudaMemsetAsync(d_total, 0, sizeof(int)));
            kernel<<<blocksFor(n, THREADS * perThread), THREADS>>>(d_a, d_total, n);
        });
    };
    rung("sumByAtomics", sumByAtomics, 1);
    rung("sumByTree", sumByTree, 1);
    rung("sumByStrides", sumByStrides, PER_THREAD);
    rung("sumByFours", sumByFours, PER_THREAD);
    return 0;
}
