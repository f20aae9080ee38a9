// Lesson 21's ladder: a histogram of bytes at the speed of memory. -DLIBRARY adds CUB's histogram.
// On a GPU: nvcc -O3 -arch=native -Icommon -DLIBRARY lessons/21-histogram/ladder.cu && ./a.out [PIXELS]
#include <vector>

#ifdef LIBRARY
#include <cub/device/device_histogram.cuh>
#endif

#include "ladder.h"

constexpr int BINS = 256;
constexpr int THREADS = 512;

__global__ void countDirectly(const unsigned char *pixels, int *bins, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&bins[pixels[i]], 1);
    }
}

__global__ void countPrivately(const unsigned char *pixels, int *bins, int n) {
    __shared__ int blockBins[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
        blockBins[b] = 0;
    }
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&blockBins[pixels[i]], 1);
    }
    __syncthreads();

    for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
        atomicAdd(&bins[b], blockBins[b]);
    }
}

// A block keeps COPIES sets of bins, and deals them out to its lanes. The pointer pixels must be a multiple of 16.
template <int COPIES>
__global__ void countBySixteen(const unsigned char *pixels, int *bins, int n) {
    __shared__ int blockBins[BINS][COPIES];
    for (int i = threadIdx.x; i < BINS * COPIES; i += blockDim.x) {
        blockBins[i / COPIES][i % COPIES] = 0;
    }
    __syncthreads();

    int mine = threadIdx.x % COPIES;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = first; i < n / 16; i += gridDim.x * blockDim.x) {
        uint4 v = reinterpret_cast<const uint4 *>(pixels)[i];
        unsigned words[] = {v.x, v.y, v.z, v.w};
        for (int k = 0; k < 16; k++) {
            unsigned pixel = (words[k / 4] >> (k % 4 * 8)) & 0xff;
            atomicAdd(&blockBins[pixel][mine], 1);
        }
    }
    if (first < n % 16) { // What is left after the last group of sixteen.
        atomicAdd(&blockBins[pixels[n - 1 - first]][mine], 1);
    }
    __syncthreads();

    for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
        int count = 0;
        for (int copy = 0; copy < COPIES; copy++) {
            count += blockBins[b][(b + copy) % COPIES]; // Each lane starts in another bank.
        }
        atomicAdd(&bins[b], count);
    }
}

// As many blocks as the GPU can run at once. More would only bring more bins to clear and merge.
template <typename Kernel>
int blocksToFillGpu(Kernel kernel) {
    int blocksPerMultiprocessor;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerMultiprocessor, kernel, THREADS, 0));
    return blocksPerMultiprocessor * deviceProperties().multiProcessorCount;
}

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"pixels", 1 << 30, 700001});
    const std::vector<unsigned char> h_pixels = randomValues<unsigned char>(n, 0, BINS - 1);
    const DeviceArray<unsigned char> d_pixels(h_pixels);
    std::vector<int> expected(BINS);
    for (unsigned char pixel : h_pixels) expected[pixel]++;
    Ladder<int> ladder(expected, bytesMoved(n));

#ifdef LIBRARY
    const unsigned char *d_samples = d_pixels;
    size_t scratchBytes = 0;
    const auto countWithCub = [&](void *d_scratch, int *d_bins) {
        CHECK(cub::DeviceHistogram::HistogramEven(d_scratch, scratchBytes, d_samples, d_bins, BINS + 1, 0, BINS, n));
    };
    countWithCub(nullptr, nullptr); // This only sets scratchBytes.
    const DeviceArray<char> d_scratch(scratchBytes);
    ladder.rung("cub::DeviceHistogram", [&](int *d_bins) { countWithCub(d_scratch, d_bins); });
#endif

    const auto rung = [&](const char *name, auto kernel) {
        const int blocks = blocksToFillGpu(kernel);
        ladder.rung(name, [&](int *d_bins) {
            CHECK(cudaMemsetAsync(d_bins, 0, BINS * sizeof(int)));
            kernel<<<blocks, THREADS>>>(d_pixels, d_bins, n);
        });
    };
    rung("countDirectly", countDirectly);
    rung("countPrivately", countPrivately);
    rung("countBySixteen<1>", countBySixteen<1>);
    rung("countBySixteen<32>", countBySixteen<32>);
    return 0;
}
