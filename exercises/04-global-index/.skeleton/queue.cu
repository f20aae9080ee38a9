// Exercise 04: every thread of the grid finds its place in one queue.
// Check your answer with: make check-04
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "ticket 52, 1 behind me". Global index 0 has the ticket `first`.
__global__ void takeTicket(int first) {
    // TODO: Work out this thread's global index, and the number of threads in the grid.

    // TODO: Print this thread's ticket, and how many threads stand behind it.
}

int main() {
    takeTicket<<<3, 4>>>(100);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
