#include <cstdio>
#include <vector>

#include "check.h"

__global__ void movingSums(const int *values, int *sums, int windows, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < windows) {
        int sum = 0;
        for (int k = 0; k < width; k++) sum += values[i + k];
        sums[i] = sum;
    }
}

int main() {
    int n, width;
    if (scanf("%d %d", &n, &width) != 2) return 1;
    const int windows = n - width + 1;
    std::vector<int> h_values(n), h_sums(windows);
    for (int &value : h_values) {
        if (scanf("%d", &value) != 1) return 1;
    }

    int *d_values, *d_sums;
    CHECK(cudaMalloc(&d_values, n * sizeof(int)));
    CHECK(cudaMalloc(&d_sums, windows * sizeof(int)));
    CHECK(cudaMemcpy(d_values, h_values.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    movingSums<<<(windows + 127) / 128, 128>>>(d_values, d_sums, windows, width);
    CHECK_LAUNCH();
    CHECK(cudaMemcpy(h_sums.data(), d_sums, windows * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_values));
    CHECK(cudaFree(d_sums));

    for (int sum : h_sums) printf("%d\n", sum);
    return 0;
}
