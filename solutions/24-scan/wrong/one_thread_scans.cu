// Fails with over-budget: the scan is right, but one thread adds up the whole array.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void scanAlone(const int *in, int *out, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        out[i] = sum;
        sum += in[i];
    }
}

// Sets d_out[i] to d_in[0] + ... + d_in[i - 1], and d_out[0] to 0. n is at least 1.
void exclusiveScan(const int *d_in, int *d_out, int n) {
    scanAlone<<<1, 1>>>(d_in, d_out, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_in(n), h_out(n);
    for (int i = 0; i < n; i++) {
        h_in[i] = i % 7 + 1;
    }

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    exclusiveScan(d_in, d_out, n);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    printf("out[0] = %d, out[3] = %d, out[256] = %d, out[999] = %d\n", h_out[0], h_out[3], h_out[256], h_out[999]);
    return 0;
}

// Earns 4 of 10.
