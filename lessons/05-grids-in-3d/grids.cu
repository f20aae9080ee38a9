// Lesson 05: lay threads out in rows and columns, and let each one find its place.
#include <cstdio>

#include "check.h"

__global__ void locate() {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int width = gridDim.x * blockDim.x;
    int cell = y * width + x;
    printf("block (%d, %d), thread (%d, %d): x = %d, y = %d, cell %d\n", blockIdx.x, blockIdx.y, threadIdx.x,
           threadIdx.y, x, y, cell);
}

int main() {
    dim3 grid(2, 2);
#if defined(ONLY_PARENTHESES)
    dim3 block = (3, 2); // Wrong on purpose.
#elif defined(ZERO_DEPTH)
    dim3 block(3, 2, 0); // Wrong on purpose.
#else
    dim3 block(3, 2);
#endif
    printf("grid %d x %d x %d, block %d x %d x %d\n", grid.x, grid.y, grid.z, block.x, block.y, block.z);

    locate<<<grid, block>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
