// Fails with out-of-bounds: the last thread still reads in[n].
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void addNeighbours(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    for (int j = i - 1; j <= i + 1; j++) {
        if (j >= 0 && j <= n) {
            out[i] += in[j];
        }
    }
}

// Sets d_out[i] to d_in[i - 1] + d_in[i] + d_in[i + 1]. Beyond the ends, elements count as 0.
void neighbourSums(const int *d_in, int *d_out, int n) {
    CHECK(cudaMemset(d_out, 0, n * sizeof(int)));
    addNeighbours<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1024;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_in(n), h_out(n);
    for (int i = 0; i < n; i++) {
        h_in[i] = i + 1;
    }

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    neighbourSums(d_in, d_out, n);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    printf("out[0] = %d, out[500] = %d, out[1023] = %d\n", h_out[0], h_out[500], h_out[1023]);
    return 0;
}

// Earns 7 of 10.
