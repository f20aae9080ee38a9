// A right answer in another style: bit operations, an early return, and counting the lanes one by one.
#include <cstdio>

extern "C" __global__ void rollCall() {
    if (threadIdx.x & 31) return;
    unsigned present = 0;
    while (present < 32 && threadIdx.x + present < blockDim.x) ++present;
    printf("block %u, warp %u: size %u\n", blockIdx.x, threadIdx.x >> 5, present);
}

int main() {
    rollCall<<<2, 80>>>();
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
