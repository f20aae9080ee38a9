// A right answer in another style: a branch in place of the remainder, and errors checked by hand.
#include <stdio.h>

extern "C" __global__ void ring(void) {
    if (threadIdx.x == blockDim.x - 1) {
        printf("Thread %u passes to thread 0\n", threadIdx.x);
        return;
    }
    printf("Thread %u passes to thread %u\n", threadIdx.x, threadIdx.x + 1);
}

int main(void) {
    const dim3 players(5);
    ring<<<1, players>>>();
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
