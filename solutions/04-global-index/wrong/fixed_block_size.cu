// Fails with wrong-result: only the launch in main has 4 threads a block.
// A GPU may not show it: only the simulator tells a trial what each thread printed.
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "ticket 52, 1 behind me". Global index 0 has the ticket `first`.
__global__ void takeTicket(int first) {
    int i = blockIdx.x * 4 + threadIdx.x;
    int total = gridDim.x * 4;
    printf("ticket %d, %d behind me\n", first + i, total - 1 - i);
}

int main() {
    takeTicket<<<3, 4>>>(100);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 7 of 10.
