// Fails with compile-error: a kernel is launched with <<<...>>>, not called.
#include <cstdio>

#include "check.h"

__global__ void square(int n) {
    printf("Device: %d squared is %d.\n", n, n * n);
}

// Has the device print its line about n, and returns when the line has appeared.
void printSquare(int n) {
    square(n);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    printSquare(7);
    printf("Host: done.\n");
    return 0;
}

// Earns 0 of 10.
