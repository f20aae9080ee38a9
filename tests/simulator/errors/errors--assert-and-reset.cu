// What each call returns after a failed assert, and what the kernel's printf leaves.
#include <cassert>
#include <cstdio>
__global__ void insist(int value) {
    printf("checking %d\n", value);
    assert(value == 1);
}
#define SHOW(call) printf("%-44s %s\n", #call, cudaGetErrorName(call))
int main() {
    int *dev, count;
    cudaEvent_t event;
    cudaDeviceProp properties;
    SHOW(cudaMalloc(&dev, 4));
    insist<<<1, 1>>>(2);
    SHOW(cudaMemcpy(&count, dev, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaEventCreate(&event));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaFree(dev));
    SHOW(cudaGetLastError());
    insist<<<1, 1>>>(1);
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceReset());
}
