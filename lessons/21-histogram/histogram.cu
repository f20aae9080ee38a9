// Lesson 21: count the pixels of each brightness, first directly and then in a private copy for each block.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int BINS = 256;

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
#ifndef NO_FIRST_BARRIER
    __syncthreads();
#endif

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&blockBins[pixels[i]], 1);
    }
#ifndef NO_SECOND_BARRIER
    __syncthreads();
#endif

    for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
        atomicAdd(&bins[b], blockBins[b]);
    }
}

// Prints a summary of the device's bins, and tells whether they are right.
bool verify(const char *name, const int *d_bins, const std::vector<int> &expected) {
    std::vector<int> h_bins(BINS);
    CHECK(cudaMemcpy(h_bins.data(), d_bins, BINS * sizeof(int), cudaMemcpyDeviceToHost));
    int errors = 0;
    for (int b = 0; b < BINS; b++) {
        if (h_bins[b] != expected[b]) {
            errors++;
        }
    }
    printf("%s: %d white pixels, %d wrong bins\n", name, h_bins[BINS - 1], errors);
    return errors == 0;
}

int main() {
    // A picture of 512 by 512 pixels. The top quarter is white sky.
    const int n = 512 * 512;
    std::vector<unsigned char> h_pixels(n);
    std::vector<int> expected(BINS);
    for (int i = 0; i < n; i++) {
        h_pixels[i] = i < n / 4 ? 255 : i * 37 % 255;
        expected[h_pixels[i]]++;
    }

    unsigned char *d_pixels;
    int *d_bins;
    CHECK(cudaMalloc(&d_pixels, n));
    CHECK(cudaMalloc(&d_bins, BINS * sizeof(int)));
    CHECK(cudaMemcpy(d_pixels, h_pixels.data(), n, cudaMemcpyHostToDevice));

    const int blocks = 32;
    const int threads = 256;

    CHECK(cudaMemset(d_bins, 0, BINS * sizeof(int)));
    countDirectly<<<blocks, threads>>>(d_pixels, d_bins, n);
    CHECK_LAUNCH();
    const bool directIsRight = verify("direct", d_bins, expected);

    CHECK(cudaMemset(d_bins, 0, BINS * sizeof(int)));
    countPrivately<<<blocks, threads>>>(d_pixels, d_bins, n);
    CHECK_LAUNCH();
    const bool privateIsRight = verify("private", d_bins, expected);

    CHECK(cudaFree(d_pixels));
    CHECK(cudaFree(d_bins));
    return directIsRight && privateIsRight ? 0 : 1;
}
