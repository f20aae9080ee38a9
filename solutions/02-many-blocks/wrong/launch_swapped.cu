// Fails with wrong-output: the number of blocks comes first in a launch.
#include <cstdio>

#include "check.h"

__global__ void ticket() {
    printf("Row %u of %u, seat %u of %u\n", blockIdx.x + 1, gridDim.x, threadIdx.x + 1, blockDim.x);
}

// Has the device print every ticket, and returns when they have appeared. Each row has `seats` seats.
void printTickets(int rows, int seats) {
    ticket<<<seats, rows>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    printTickets(2, 3);
    printf("Host: sold out.\n");
    return 0;
}

// Earns 7 of 10.
