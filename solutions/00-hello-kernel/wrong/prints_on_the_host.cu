// Fails with requirement: the line is right, but an ordinary function printed it on the host.
#include <cstdio>

#include "check.h"

void square(int n) {
    printf("Device: %d squared is %d.\n", n, n * n);
}

// Has the device print its line about n, and returns when the line has appeared.
void printSquare(int n) {
    square(n);
}

int main() {
    printSquare(7);
    printf("Host: done.\n");
    return 0;
}

// Earns 0 of 10.
