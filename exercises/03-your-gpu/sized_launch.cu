// Exercise 03: size a launch to suit the device.
// Check your answer with: make check-03
#include <cstdio>

#include "check.h"

__global__ void report() {
    // TODO: In the grid's last thread only, print a line such as "Block 159, thread 63: the last of 10240 threads".
}

// Launches blocksPerSm blocks of `threads` threads for each SM, and returns when the report has appeared.
void launchForDevice(int blocksPerSm, int threads) {
    // TODO: Ask device 0 how many SMs it has.

    // TODO: Launch report with blocksPerSm blocks for each SM, check the launch, and wait.
}

int main() {
    launchForDevice(4, 64);
    printf("Host: done.\n");
    return 0;
}
