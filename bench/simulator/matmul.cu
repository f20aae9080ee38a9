// A long inner loop: this measures arithmetic, and the checks on shared memory.
#include "on_device.h"

__global__ void tiledMatmul(const float* a, const float* b, float* out, int width) {
    __shared__ float left[kTile][kTile];
    __shared__ float right[kTile][kTile];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * kTile + tx, y = blockIdx.y * kTile + ty;
    float total = 0;
    for (int offset = 0; offset < width; offset += kTile) {
        left[ty][tx] = a[y * width + offset + tx];
        right[ty][tx] = b[(offset + ty) * width + x];
        __syncthreads();
        for (int k = 0; k < kTile; ++k) total += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    out[y * width + x] = total;
}

int main(int argc, char** argv) {
    return measureOnDevice(argc, argv, matmulJob, [](const float* a, const float* b, float* out, int rows) {
        tiledMatmul<<<dim3(kMatrixWidth / kTile, rows / kTile), dim3(kTile, kTile)>>>(a, b, out, kMatrixWidth);
    });
}
