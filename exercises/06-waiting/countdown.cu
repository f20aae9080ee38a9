// Exercise 06: a countdown on the device, and liftoff only when it has finished.
// Check your answer with: make check-06
#include <cstdio>

#include "check.h"

__global__ void callOut(int number) {
    printf("station %d: %d\n", blockIdx.x, number);
}

// Every station, a block of one thread, calls each number from `from` down to 1. Then the host prints "liftoff".
void countDown(int from, int stations) {
    // TODO: Have all the stations call each number in turn, and check every launch.

    // TODO: Print "liftoff" on the host, once the device has finished counting.
}

int main() {
    countDown(3, 2);
    countDown(2, 2);
    return 0;
}
