// A right answer in another style: tiles of 16 x 16, with their columns shuffled by XOR in place of padding.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void flip(const float *__restrict__ from, float *__restrict__ to, int columns, int rows) {
    __shared__ float patch[16 * 16];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
    if (x0 + tx < columns && y0 + ty < rows) patch[ty * 16 + (tx ^ ty)] = from[(y0 + ty) * columns + x0 + tx];
    __syncthreads();
    if (x0 + ty < columns && y0 + tx < rows) to[(x0 + ty) * rows + y0 + tx] = patch[tx * 16 + (tx ^ ty)];
}

static void transpose(const float *from, float *to, int columns, int rows) {
    flip<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(from, to, columns, rows);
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
