// Lesson 03: ask the device what it is.
#include <cstdio>

#include "check.h"

// The lesson changes this: make run-03 NVCCFLAGS=-DDEVICE=99
#ifndef DEVICE
#define DEVICE 0
#endif

__global__ void sayArchitecture() {
#ifdef __CUDA_ARCH__
    printf("kernel compiled for:  %d.%d\n", __CUDA_ARCH__ / 100, __CUDA_ARCH__ / 10 % 10);
#endif
}

int main() {
    int count;
    CHECK(cudaGetDeviceCount(&count));
    printf("devices:              %d\n", count);

    cudaDeviceProp gpu;
    CHECK(cudaGetDeviceProperties(&gpu, DEVICE));
    printf("name:                 %s\n", gpu.name);
    printf("compute capability:   %d.%d\n", gpu.major, gpu.minor);
    printf("memory:               %zu MiB\n", gpu.totalGlobalMem / (1024 * 1024));
    printf("SMs:                  %d\n", gpu.multiProcessorCount);
    printf("most threads a block: %d\n", gpu.maxThreadsPerBlock);
    printf("most threads an SM:   %d\n", gpu.maxThreadsPerMultiProcessor);
    printf("most threads at once: %d\n", gpu.multiProcessorCount * gpu.maxThreadsPerMultiProcessor);

    CHECK(cudaSetDevice(DEVICE));
    sayArchitecture<<<1, 1>>>();
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    return 0;
}
