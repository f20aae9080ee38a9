// Fails with wrong-output: a thread does not stand behind itself.
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "ticket 52, 1 behind me". Global index 0 has the ticket `first`.
__global__ void takeTicket(int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int total = gridDim.x * blockDim.x;
    printf("ticket %d, %d behind me\n", first + i, total - i);
}

int main() {
    takeTicket<<<3, 4>>>(100);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 7 of 10.
