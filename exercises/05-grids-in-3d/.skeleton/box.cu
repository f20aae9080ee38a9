// Exercise 05: every thread finds its place in a box of any shape.
// Check your answer with: make check-05
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "(1, 2, 1) is cell 21".
// Cells are numbered along a row (x), then row by row (y), then layer by layer (z).
__global__ void locate() {
    // TODO: Work out this thread's x, y and z in the whole box.

    // TODO: Work out the box's width and height, and from them this thread's cell.

    // TODO: Print the position and the cell.
}

int main() {
    dim3 grid(3, 1, 2);
    dim3 block(1, 2);
    locate<<<grid, block>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
