// A warp reads 32 floats, with a launch for each stride and a block for each offset.
#include "check.h"

__global__ void gather(const float *in, float *out, int stride) {
    int offset = blockIdx.x;
    out[offset * 32 + threadIdx.x] = in[threadIdx.x * stride + offset];
}

int main() {
    const int n = 1024, offsets = 9;
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CHECK(cudaMalloc(&d_out, offsets * 32 * sizeof(float)));
    CHECK(cudaMemset(d_in, 0, n * sizeof(float)));
    const int strides[] = {0, 1, 2, 3, 4, 8, 16, 32};
    for (int stride : strides) {
        gather<<<offsets, 32>>>(d_in, d_out, stride);
        CHECK_LAUNCH();
    }
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return 0;
}
