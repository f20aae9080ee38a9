// Fails with requirement: the picture is right, but the launch is not two-dimensional.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void mirror(const int *in, int *out, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = i % width;
    int y = i / width;
    if (x < width && y < height) {
        out[y * width + x] = in[y * width + (width - 1 - x)];
    }
}

// Writes d_in to d_out with left and right exchanged. Both are in device memory, row after row.
// The width and the height are each from 1 to 4096.
void mirrorImage(const int *d_in, int *d_out, int width, int height) {
    int block = 256;
    int grid = (width * height + block - 1) / block;
    mirror<<<grid, block>>>(d_in, d_out, width, height);
    CHECK_LAUNCH();
}

int main() {
    const int width = 5;
    const int height = 3;
    const size_t bytes = width * height * sizeof(int);
    std::vector<int> h_in(width * height), h_out(width * height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            h_in[y * width + x] = 10 * (y + 1) + x;
        }
    }

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    mirrorImage(d_in, d_out, width, height);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            printf("%d ", h_out[y * width + x]);
        }
        printf("\n");
    }
    return 0;
}

// Earns 4 of 10.
