#include <centre.h>

#include "check.h"

static __global__ void addToEach(float *samples, int n, float amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) samples[i] += amount;
}

void shiftBy(float *d_samples, int n, float amount) {
    addToEach<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_samples, n, amount);
    CHECK_LAUNCH();
}
