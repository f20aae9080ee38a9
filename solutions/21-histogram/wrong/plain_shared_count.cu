// Fails with race: the counts are private to a block, but all its threads share them.
#include <cstdio>
#include <string>
#include <vector>

#include "check.h"

constexpr int LETTERS = 26;

__global__ void tally(const unsigned char *text, int *counts, int n) {
    __shared__ int blockCounts[LETTERS];
    if (threadIdx.x < LETTERS) {
        blockCounts[threadIdx.x] = 0;
    }
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (text[i] >= 'a' && text[i] <= 'z') {
            blockCounts[text[i] - 'a']++;
        }
    }
    __syncthreads();

    if (threadIdx.x < LETTERS) {
        atomicAdd(&counts[threadIdx.x], blockCounts[threadIdx.x]);
    }
}

// Sets d_counts[0] to the number of 'a's, and so on up to 'z'. Every other byte is ignored.
// Both pointers are to device memory, the counts hold junk at first, and n is at least 1.
void countLetters(const unsigned char *d_text, int *d_counts, int n) {
    CHECK(cudaMemset(d_counts, 0, LETTERS * sizeof(int)));

    // Enough blocks to fill a large GPU, but no more: each one pays for a merge.
    const int threads = 256;
    const int blocks = min((n + threads - 1) / threads, 512);
    tally<<<blocks, threads>>>(d_text, d_counts, n);
    CHECK_LAUNCH();
}

int main() {
    const std::string sentence = "the quick brown fox jumps over the lazy dog. ";
    const int n = 3000;
    std::vector<unsigned char> h_text(n);
    for (int i = 0; i < n; i++) {
        h_text[i] = sentence[i % sentence.size()];
    }

    unsigned char *d_text;
    int *d_counts;
    CHECK(cudaMalloc(&d_text, n));
    CHECK(cudaMalloc(&d_counts, LETTERS * sizeof(int)));
    CHECK(cudaMemcpy(d_text, h_text.data(), n, cudaMemcpyHostToDevice));

    countLetters(d_text, d_counts, n);

    int h_counts[LETTERS];
    CHECK(cudaMemcpy(h_counts, d_counts, sizeof(h_counts), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_text));
    CHECK(cudaFree(d_counts));

    printf("a: %d, e: %d, z: %d\n", h_counts[0], h_counts['e' - 'a'], h_counts['z' - 'a']);
    return 0;
}

// Earns 7 of 10.
