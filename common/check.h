// Error checking for the course's programs. CUDA reports a failure only through a return value,
// so a call that nobody checks fails without a word.
#pragma once

#include <cstdio>
#include <cstdlib>

#include <cuda_runtime.h>

// Wrap every CUDA call in this: CHECK(cudaMalloc(&d_a, bytes));
#define CHECK(call) exitOnCudaError((call), #call, __FILE__, __LINE__)

// A launch returns nothing, so write this on the line after it. It tells whether the launch was
// accepted. It does not wait: a fault inside the kernel is reported by the next call that does.
#define CHECK_LAUNCH() exitOnCudaError(cudaGetLastError(), "the kernel launch", __FILE__, __LINE__)

inline void exitOnCudaError(cudaError_t error, const char *what, const char *file, int line) {
    if (error != cudaSuccess) {
        std::fprintf(stderr, "%s:%d: %s failed: %s (%s)\n", file, line, what, cudaGetErrorString(error),
                     cudaGetErrorName(error));
        std::exit(EXIT_FAILURE);
    }
}
