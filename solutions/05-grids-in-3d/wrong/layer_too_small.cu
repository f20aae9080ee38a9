// Fails with wrong-output: a layer has width * height cells, not height.
#include <cstdio>

#include "check.h"

// Each thread prints one line, such as "(1, 2, 1) is cell 21".
// Cells are numbered along a row (x), then row by row (y), then layer by layer (z).
__global__ void locate() {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;

    int width = gridDim.x * blockDim.x;
    int height = gridDim.y * blockDim.y;
    int cell = z * height + y * width + x;

    printf("(%d, %d, %d) is cell %d\n", x, y, z, cell);
}

int main() {
    dim3 grid(3, 1, 2);
    dim3 block(1, 2);
    locate<<<grid, block>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

// Earns 7 of 10.
