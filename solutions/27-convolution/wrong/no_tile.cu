// Fails with over-budget: every pixel is loaded from global memory 25 times.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int RADIUS = 2;
constexpr int TAPS = 2 * RADIUS + 1;
constexpr int TILE = 16;

__constant__ float c_filter[TAPS][TAPS];

// The image counts as 0 beyond its edges.
__device__ float pixelAt(const float *in, int x, int y, int width, int height) {
    return x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
}

__global__ void convolve(const float *in, float *out, int width, int height) {
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x < width && y < height) {
        float sum = 0;
        for (int j = 0; j < TAPS; j++) {
            for (int i = 0; i < TAPS; i++) {
                sum += c_filter[j][i] * pixelAt(in, x - RADIUS + i, y - RADIUS + j, width, height);
            }
        }
        out[y * width + x] = sum;
    }
}

// Applies a filter of TAPS x TAPS weights to an image. All three arrays are in device memory, in row-major order.
void filterImage(const float *d_in, const float *d_filter, float *d_out, int width, int height) {
    CHECK(cudaMemcpyToSymbol(c_filter, d_filter, sizeof c_filter, 0, cudaMemcpyDeviceToDevice));
    const dim3 blocks((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    convolve<<<blocks, dim3(TILE, TILE)>>>(d_in, d_out, width, height);
    CHECK_LAUNCH();
}

int main() {
    const int width = 48, height = 32;
    const size_t bytes = width * height * sizeof(float);
    std::vector<float> h_in(width * height, 1.0f), h_filter(25, 1.0f), h_out(width * height);

    float *d_in, *d_filter, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_filter, h_filter.size() * sizeof(float)));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_filter, h_filter.data(), h_filter.size() * sizeof(float), cudaMemcpyHostToDevice));

    filterImage(d_in, d_filter, d_out, width, height);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_filter));
    CHECK(cudaFree(d_out));

    printf("corner: %.0f, edge: %.0f, inside: %.0f\n", h_out[0], h_out[16], h_out[16 * width + 16]);
    return 0;
}

// Earns 4 of 10.
