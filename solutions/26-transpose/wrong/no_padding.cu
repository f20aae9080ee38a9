// Fails with over-budget: a whole column of the tile lies in one bank.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int TILE = 32;
constexpr int ROWS = 8;

__global__ void transposeTiles(const float *in, float *out, int width, int height) {
    __shared__ float tile[TILE][TILE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int lane = threadIdx.x;
    for (int row = threadIdx.y; row < TILE; row += ROWS) {
        if (top + row < height && left + lane < width) {
            tile[row][lane] = in[(top + row) * width + left + lane];
        }
    }
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += ROWS) {
        if (left + row < width && top + lane < height) {
            out[(left + row) * height + top + lane] = tile[lane][row];
        }
    }
}

// d_in has `height` rows of `width` floats, and d_out gets `width` rows of `height`. Both are in device memory.
void transpose(const float *d_in, float *d_out, int width, int height) {
    const dim3 blocks((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    transposeTiles<<<blocks, dim3(TILE, ROWS)>>>(d_in, d_out, width, height);
    CHECK_LAUNCH();
}

int main() {
    const int width = 64, height = 96;
    const size_t bytes = width * height * sizeof(float);
    std::vector<float> h_in(width * height), h_out(width * height);
    for (int i = 0; i < width * height; i++) {
        h_in[i] = i;
    }

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    transpose(d_in, d_out, width, height);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    printf("row 1 of out: %.0f %.0f ... %.0f\n", h_out[height], h_out[height + 1], h_out[2 * height - 1]);
    return 0;
}

// Earns 7 of 10.
