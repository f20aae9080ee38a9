// A right answer in another style: a device function, vector types and a nested formula.
#include <cstdio>

__device__ uint3 position() {
    return {threadIdx.x + blockDim.x * blockIdx.x, threadIdx.y + blockDim.y * blockIdx.y,
            threadIdx.z + blockDim.z * blockIdx.z};
}

__global__ void locate(void) {
    const uint3 p = position();
    const unsigned long long row = p.y + 1ULL * p.z * blockDim.y * gridDim.y;
    printf("(%u, %u, %u) is cell %llu\n", p.x, p.y, p.z, p.x + row * blockDim.x * gridDim.x);
}

int main() {
    locate<<<dim3(3, 1, 2), dim3(1, 2, 1)>>>();
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
