// Fails with over-budget: a warp has one row, but each lane reads its own chunk of it.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;

__global__ void addUpRows(const int *matrix, int *sums, int width, int height) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= height) {
        return; // the whole warp leaves together
    }
    int sum = 0;
    int chunk = (width + 31) / 32;
    for (int x = lane * chunk; x < min(width, (lane + 1) * chunk); x++) {
        sum += matrix[row * width + x];
    }
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    if (lane == 0) {
        sums[row] = sum;
    }
}

// Sets d_sums[y] to the sum of row y. The matrix is in row-major order, and both pointers are to device memory.
void sumRows(const int *d_matrix, int *d_sums, int width, int height) {
    const int rowsPerBlock = THREADS / 32;
    const int blocks = (height + rowsPerBlock - 1) / rowsPerBlock;
    addUpRows<<<blocks, THREADS>>>(d_matrix, d_sums, width, height);
    CHECK_LAUNCH();
}

int main() {
    const int width = 100, height = 20;
    std::vector<int> h_matrix(width * height), h_sums(height);
    for (int i = 0; i < width * height; i++) {
        h_matrix[i] = i;
    }

    int *d_matrix, *d_sums;
    CHECK(cudaMalloc(&d_matrix, width * height * sizeof(int)));
    CHECK(cudaMalloc(&d_sums, height * sizeof(int)));
    CHECK(cudaMemcpy(d_matrix, h_matrix.data(), width * height * sizeof(int), cudaMemcpyHostToDevice));

    sumRows(d_matrix, d_sums, width, height);

    CHECK(cudaMemcpy(h_sums.data(), d_sums, height * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_matrix));
    CHECK(cudaFree(d_sums));

    printf("sums[0] = %d, sums[1] = %d, sums[19] = %d\n", h_sums[0], h_sums[1], h_sums[19]);
    return 0;
}

// Earns 4 of 10.
