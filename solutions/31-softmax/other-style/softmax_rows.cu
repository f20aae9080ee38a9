// Another right answer: a warp for each row, which reads it once and keeps it in shared memory.
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void softmaxOfKeptRow(const float *__restrict__ in, float *__restrict__ out, int cols) {
    extern __shared__ float kept[]; // A lane touches only its own columns, so no barrier is needed.
    const size_t first = size_t(blockIdx.x) * cols;
    float top = -INFINITY, total = 0;
    for (int c = threadIdx.x; c < cols; c += 32) {
        kept[c] = in[first + c];
        top = fmaxf(top, kept[c]);
    }
    for (int bit = 1; bit < 32; bit *= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, bit));
    for (int c = threadIdx.x; c < cols; c += 32) {
        kept[c] = __expf(kept[c] - top);
        total += kept[c];
    }
    for (int bit = 1; bit < 32; bit *= 2) total += __shfl_xor_sync(~0u, total, bit);
    const float scale = 1 / total;
    for (int c = threadIdx.x; c < cols; c += 32) out[first + c] = kept[c] * scale;
}

void softmaxRows(const float *d_in, float *d_out, int rows, int cols) {
    softmaxOfKeptRow<<<rows, 32, cols * sizeof(float)>>>(d_in, d_out, cols);
    CHECK_LAUNCH();
}

int main() {
    const int rows = 2, cols = 3;
    const size_t bytes = rows * cols * sizeof(float);
    const std::vector<float> h_in = {1, 2, 3, 1000, 1000, 999};
    std::vector<float> h_out(rows * cols);

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    softmaxRows(d_in, d_out, rows, cols);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    for (int row = 0; row < rows; row++) {
        const float *y = &h_out[row * cols];
        printf("row %d: %.4f %.4f %.4f\n", row, y[0], y[1], y[2]);
    }
    return 0;
}
