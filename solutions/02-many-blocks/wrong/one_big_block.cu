// Fails with requirement: one block holds the whole theatre, which cannot work past 1024 seats.
#include <cstdio>

#include "check.h"

__global__ void ticket(int rows, int seats) {
    int i = threadIdx.x;
    printf("Row %d of %d, seat %d of %d\n", i / seats + 1, rows, i % seats + 1, seats);
}

// Has the device print every ticket, and returns when they have appeared. Each row has `seats` seats.
void printTickets(int rows, int seats) {
    ticket<<<1, rows * seats>>>(rows, seats);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    printTickets(2, 3);
    printf("Host: sold out.\n");
    return 0;
}

// Earns 1 of 10.
