// Fails with wrong-output: the last, partial block is never launched.
#include <cstdio>

#include "check.h"

__global__ void record(int *blockOf, int *threadOf, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        blockOf[i] = blockIdx.x;
        threadOf[i] = threadIdx.x;
    }
}

// Fills h_blockOf and h_threadOf, which point to n ints each in HOST memory.
// n is at least 1, and threadsPerBlock is from 1 to 1024.
void recordMap(int *h_blockOf, int *h_threadOf, int n, int threadsPerBlock) {
    const size_t bytes = n * sizeof(int);
    int *d_blockOf, *d_threadOf;
    CHECK(cudaMalloc(&d_blockOf, bytes));
    CHECK(cudaMalloc(&d_threadOf, bytes));

    const int blocks = n / threadsPerBlock;
    record<<<blocks, threadsPerBlock>>>(d_blockOf, d_threadOf, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_blockOf, d_blockOf, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(h_threadOf, d_threadOf, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_blockOf));
    CHECK(cudaFree(d_threadOf));
}

void printRow(const char *label, const int *values, int n) {
    printf("%s", label);
    for (int i = 0; i < n; i++) {
        printf(" %d", values[i]);
    }
    printf("\n");
}

int main() {
    const int n = 12;
    int h_blockOf[n] = {}, h_threadOf[n] = {};
    recordMap(h_blockOf, h_threadOf, n, 5);
    printRow("block: ", h_blockOf, n);
    printRow("thread:", h_threadOf, n);
    return 0;
}

// Earns 7 of 10.
