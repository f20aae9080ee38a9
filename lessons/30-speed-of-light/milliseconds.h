// The stopwatch of this lesson's three programs.
#pragma once

#include "check.h"

// The mean of 10 runs, after one to warm up.
template <typename Work>
float milliseconds(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    work();
    CHECK(cudaEventRecord(start));
    for (int run = 0; run < 10; run++) work();
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float total;
    CHECK(cudaEventElapsedTime(&total, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return total / 10;
}
