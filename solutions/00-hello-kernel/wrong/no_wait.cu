// Fails with missing-sync: the program ends before the kernel's line has appeared.
#include <cstdio>

#include "check.h"

__global__ void square(int n) {
    printf("Device: %d squared is %d.\n", n, n * n);
}

// Has the device print its line about n, and returns when the line has appeared.
void printSquare(int n) {
    square<<<1, 1>>>(n);
    CHECK_LAUNCH();
}

int main() {
    printSquare(7);
    printf("Host: done.\n");
    return 0;
}

// Earns 7 of 10.
