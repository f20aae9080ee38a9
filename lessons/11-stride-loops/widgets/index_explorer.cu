// The launches behind the lesson's index explorer.
#include <cstdio>
#include <vector>

#include "check.h"

namespace lesson {
#include "../stride_loops.cu"
}

void launch(void (*kernel)(const int *, const int *, int *, int), int n, int blocks, int threads) {
    const size_t bytes = n * sizeof(int);
    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemset(d_a, 0, bytes));
    CHECK(cudaMemset(d_b, 0, bytes));
    kernel<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
}

int main() {
    // With more than one block, the block-stride loop races, as the lesson shows.
    for (auto kernel : {lesson::addGridStride, lesson::addBlockStride}) {
        for (int n : {7, 14, 20, 24}) {
            for (int blocks = 1; blocks <= 3; blocks++) {
                for (int threads : {2, 3, 4, 8}) {
                    launch(kernel, n, blocks, threads);
                }
            }
        }
    }
    return 0;
}
