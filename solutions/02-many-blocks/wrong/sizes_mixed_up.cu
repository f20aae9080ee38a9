// Fails with wrong-output: blockDim.x counts threads, and gridDim.x counts blocks.
#include <cstdio>

#include "check.h"

__global__ void ticket() {
    printf("Row %u of %u, seat %u of %u\n", blockIdx.x + 1, blockDim.x, threadIdx.x + 1, gridDim.x);
}

// Has the device print every ticket, and returns when they have appeared. Each row has `seats` seats.
void printTickets(int rows, int seats) {
    ticket<<<rows, seats>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    printTickets(2, 3);
    printf("Host: sold out.\n");
    return 0;
}

// Earns 7 of 10.
