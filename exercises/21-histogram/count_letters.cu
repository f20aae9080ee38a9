// Exercise 21: count how often each small letter occurs in a text, within a budget of global atomics.
// Check your answer with: make check-21
#include <cstdio>
#include <string>
#include <vector>

#include "check.h"

constexpr int LETTERS = 26;

__global__ void tally(const unsigned char *text, int *counts, int n) {
    // TODO: Give the block its own counts, and clear them.

    // TODO: Count this thread's share of the text into the block's counts.

    // TODO: Add the block's counts to the result.
}

// Sets d_counts[0] to the number of 'a's, and so on up to 'z'. Every other byte is ignored.
// Both pointers are to device memory, the counts hold junk at first, and n is at least 1.
void countLetters(const unsigned char *d_text, int *d_counts, int n) {
    // TODO: Clear the result, launch tally, and check the launch.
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
