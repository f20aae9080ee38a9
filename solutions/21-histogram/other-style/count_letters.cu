// A right answer in another style: a thread for each byte, small blocks, dynamic shared memory, one merging thread.
#include <cstdio>
#include <string>
#include <vector>

#include "check.h"

constexpr int LETTERS = 26;

__global__ void histogram(int *result, const unsigned char *bytes, int count) {
    extern __shared__ unsigned local[];
    const bool leader = threadIdx.x == 0;
    for (int b = 0; leader && b < LETTERS; ++b) local[b] = 0;
    __syncthreads();

    const int k = threadIdx.x + blockDim.x * blockIdx.x;
    const unsigned letter = k < count ? bytes[k] - 'a' : LETTERS;
    if (letter < LETTERS) atomicAdd(local + letter, 1u);
    __syncthreads();

    for (int b = 0; leader && b < LETTERS; ++b) atomicAdd(result + b, static_cast<int>(local[b]));
}

void countLetters(const unsigned char *bytes, int *result, int count) {
    CHECK(cudaMemsetAsync(result, 0, sizeof(int[LETTERS])));
    histogram<<<count / 64 + 1, 64, sizeof(unsigned[LETTERS])>>>(result, bytes, count);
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
