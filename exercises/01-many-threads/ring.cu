// Exercise 01: the threads of a block stand in a ring, and each names the next.
// Check your answer with: make check-01
#include <cstdio>

#include "check.h"

// Runs in one block of any size.
__global__ void ring() {
    // TODO: Work out which thread comes after this one. After the last comes thread 0.

    // TODO: Print this thread's line, such as "Thread 1 passes to thread 2".
}

int main() {
    // TODO: Launch ring with one block of 5 threads, check the launch, and wait.

    return 0;
}
