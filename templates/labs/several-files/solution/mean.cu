#include <centre.h>

#include "check.h"

static __global__ void addUp(const float *samples, int n, float *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, samples[i]);
}

float meanOf(const float *d_samples, int n) {
    float sum, *d_sum;
    CHECK(cudaMalloc(&d_sum, sizeof(float)));
    CHECK(cudaMemset(d_sum, 0, sizeof(float)));
    addUp<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_samples, n, d_sum);
    CHECK(cudaMemcpy(&sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_sum));
    return sum / n;
}
