// Launches of several shapes and sizes, for the thread map.
#include "check.h"

__global__ void transpose(const int *in, int *out, int across, int down) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < across && y < down) {
        out[x * down + y] = in[y * across + x];
    }
}

__global__ void number(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}

__global__ void layers(int *out) {
    out[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = 1;
}

__global__ void nothing() {}

int main() {
    constexpr int million = 1 << 20;
    int *in, *out, *big;
    CHECK(cudaMalloc(&in, 60 * sizeof(int)));
    CHECK(cudaMalloc(&out, 60 * sizeof(int)));
    CHECK(cudaMalloc(&big, (million + 100) * sizeof(int)));
    CHECK(cudaMemset(in, 0, 60 * sizeof(int)));
    transpose<<<dim3(2, 1), dim3(8, 8)>>>(in, out, 10, 6);
    number<<<million / 256, 256>>>(big);
    layers<<<1, dim3(4, 3, 2)>>>(out);
    nothing<<<2, 3>>>();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    CHECK(cudaFree(big));
}
