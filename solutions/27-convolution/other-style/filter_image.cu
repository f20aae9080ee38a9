// A right answer in another style: blocks overlap, so each thread loads one pixel and only the inner ones compute.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void slide(const float *__restrict__ image, const float *__restrict__ weights, float *result, int w, int h) {
    __shared__ float patch[8][32];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * 28 + tx - 2, y = blockIdx.y * 4 + ty - 2;
    const bool inside = 0 <= x && x < w && 0 <= y && y < h;
    patch[ty][tx] = inside ? image[y * w + x] : 0;
    __syncthreads();
    if (!inside || tx < 2 || tx >= 30 || ty < 2 || ty >= 6) return;
    float total = 0;
    for (int k = 24; k >= 0; k--) total = fmaf(weights[k], patch[ty - 2 + k / 5][tx - 2 + k % 5], total);
    result[y * w + x] = total;
}

static void filterImage(const float *image, const float *weights, float *result, int w, int h) {
    slide<<<dim3((w + 27) / 28, (h + 3) / 4), dim3(32, 8)>>>(image, weights, result, w, h);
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
