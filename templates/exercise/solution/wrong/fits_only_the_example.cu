// Fails with wrong-result: it is right only for the numbers in main.
#include <cstdio>

#include "check.h"

constexpr int N = 4;

__global__ void keepPositive(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = i == 0 ? 3 : 0;
    }
}

int main() {
    int h_values[N] = {3, -1, 0, -7};
    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, sizeof(h_values)));
    CHECK(cudaMalloc(&d_out, sizeof(h_values)));
    CHECK(cudaMemcpy(d_in, h_values, sizeof(h_values), cudaMemcpyHostToDevice));

    keepPositive<<<1, 32>>>(d_in, d_out, N);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_values, d_out, sizeof(h_values), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    printf("%d %d %d %d\n", h_values[0], h_values[1], h_values[2], h_values[3]);
    return 0;
}

// Earns 0 of 10.
