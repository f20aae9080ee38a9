// A right answer in another style: a block for each row, and an atomic for each thread.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void blockPerRow(const int *__restrict__ m, int *__restrict__ totals, size_t columns) {
    const int *row = m + blockIdx.x * columns;
    int mine = 0;
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) mine += row[c];
    atomicAdd(totals + blockIdx.x, mine);
}

static void sumRows(const int *m, int *totals, int columns, int rows) {
    CHECK(cudaMemset(totals, 0, rows * sizeof *totals));
    blockPerRow<<<rows, 128>>>(m, totals, columns);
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
