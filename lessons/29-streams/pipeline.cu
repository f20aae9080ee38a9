// Lesson 29: copy in, compute and copy out at the same time, by giving chunks to several streams.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "check.h"

// On a GPU, try: make run-29 NVCCFLAGS="-DELEMENTS=67108864 -DTIMED"
#ifndef ELEMENTS
#define ELEMENTS 5000
#endif

constexpr int STREAMS = 4;

// Stands for any work that takes about as long as the copies do.
__host__ __device__ unsigned scrambled(unsigned x) {
    for (int round = 0; round < 500; round++) {
        x = (x ^ (x >> 15)) * 2654435761u;
    }
    return x;
}

__global__ void scramble(unsigned *data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = scrambled(data[i]);
    }
}

void process(const unsigned *h_in, unsigned *h_out, unsigned *d_data, int n, int chunks, const cudaStream_t *streams) {
    const int chunk = (n + chunks - 1) / chunks;
    for (int first = 0; first < n; first += chunk) {
        const int count = std::min(chunk, n - first);
        const size_t bytes = count * sizeof(unsigned);
        cudaStream_t stream = streams[first / chunk % STREAMS];

        CHECK(cudaMemcpyAsync(d_data + first, h_in + first, bytes, cudaMemcpyHostToDevice, stream));
#ifndef DEFAULT_STREAM
        scramble<<<(count + 255) / 256, 256, 0, stream>>>(d_data + first, count);
#else
        scramble<<<(count + 255) / 256, 256>>>(d_data + first, count); // Slow on purpose.
#endif
        CHECK_LAUNCH();
        CHECK(cudaMemcpyAsync(h_out + first, d_data + first, bytes, cudaMemcpyDeviceToHost, stream));
    }
#ifndef NO_WAIT
    for (int s = 0; s < STREAMS; s++) {
        CHECK(cudaStreamSynchronize(streams[s]));
    }
#endif
}

// The mean of 10 runs.
template <typename Work>
float milliseconds(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    for (int run = 0; run < 10; run++) work();
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float total;
    CHECK(cudaEventElapsedTime(&total, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return total / 10;
}

int main() {
    const int n = ELEMENTS;
    const size_t bytes = n * sizeof(unsigned);
    std::vector<unsigned> pageableIn(n), pageableOut(n);
    unsigned *pinnedIn, *pinnedOut, *d_data;
    CHECK(cudaMallocHost(&pinnedIn, bytes));
    CHECK(cudaMallocHost(&pinnedOut, bytes));
    CHECK(cudaMalloc(&d_data, bytes));
    cudaStream_t streams[STREAMS];
    for (cudaStream_t &stream : streams) CHECK(cudaStreamCreate(&stream));

    // The input repeats, so that the CPU has few answers to work out.
    const int period = 1009;
    std::vector<unsigned> wanted(period);
    for (int i = 0; i < period; i++) wanted[i] = scrambled(i + 1);
    for (int i = 0; i < n; i++) pageableIn[i] = pinnedIn[i] = i % period + 1;

    int allErrors = 0;
    for (bool pinned : {false, true}) {
        const unsigned *h_in = pinned ? pinnedIn : pageableIn.data();
        unsigned *h_out = pinned ? pinnedOut : pageableOut.data();
        for (int chunks : {1, 16}) {
            std::fill(h_out, h_out + n, 0);
            process(h_in, h_out, d_data, n, chunks, streams);
            int errors = 0;
            for (int i = 0; i < n; i++) errors += h_out[i] != wanted[i % period];
            allErrors += errors;
            printf("%-8s  chunks: %2d  errors: %d\n", pinned ? "pinned" : "pageable", chunks, errors);
#ifdef TIMED
            printf("    %.2f ms\n", milliseconds([&] { process(h_in, h_out, d_data, n, chunks, streams); }));
#endif
        }
    }
#ifdef TIMED
    printf("each stage alone, pinned:\n");
    printf("    in     %.2f ms\n",
           milliseconds([&] { CHECK(cudaMemcpy(d_data, pinnedIn, bytes, cudaMemcpyHostToDevice)); }));
    printf("    kernel %.2f ms\n", milliseconds([&] {
               scramble<<<(n + 255) / 256, 256>>>(d_data, n);
               CHECK_LAUNCH();
           }));
    printf("    out    %.2f ms\n",
           milliseconds([&] { CHECK(cudaMemcpy(pinnedOut, d_data, bytes, cudaMemcpyDeviceToHost)); }));
#endif

    for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(d_data));
    CHECK(cudaFreeHost(pinnedIn));
    CHECK(cudaFreeHost(pinnedOut));
    return allErrors == 0 ? 0 : 1;
}
