// Exercise 10: record which block and which thread took each element, for any size.
// Check your answer with: make check-10
#include <cstdio>

#include "check.h"

__global__ void record(int *blockOf, int *threadOf, int n) {
    // TODO: If this thread has an element, store its block's number and its own number there.
}

// Fills h_blockOf and h_threadOf, which point to n ints each in HOST memory.
// n is at least 1, and threadsPerBlock is from 1 to 1024.
void recordMap(int *h_blockOf, int *h_threadOf, int n, int threadsPerBlock) {
    // TODO: Allocate two arrays of n ints on the device.

    // TODO: Launch record with enough blocks of threadsPerBlock threads, and check the launch.

    // TODO: Copy both arrays back to the host, and free the device memory.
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
