// Fails with wrong-result: the lines are right, but one thread prints them all.
// A GPU may not show it: only the simulator tells a trial what each thread printed.
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "ticket 52, 1 behind me". Global index 0 has the ticket `first`.
__global__ void takeTicket(int first) {
    if (blockIdx.x != 0 || threadIdx.x != 0) return;
    int total = gridDim.x * blockDim.x;
    for (int i = 0; i < total; i++) {
        printf("ticket %d, %d behind me\n", first + i, total - 1 - i);
    }
}

int main() {
    takeTicket<<<3, 4>>>(100);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 1 of 10.
