#include <chrono>
#include <cstdio>
#include <fstream>
#include <vector>

#include "check.h"
#include "kernel.cu"

int main(int argc, char **argv) {
    if (argc != 3) return fprintf(stderr, "Usage: %s MATRIX SUMS\n", argv[0]);
    std::ifstream in(argv[1]);
    int rows = 0, cols = 0;
    in >> rows >> cols;
    std::vector<float> h_matrix(rows * cols), h_sums(rows);
    for (float &value : h_matrix) in >> value;
    if (!in) return fprintf(stderr, "%s holds no matrix.\n", argv[1]);

    float *d_matrix, *d_sums;
    CHECK(cudaMalloc(&d_matrix, rows * cols * sizeof(float)));
    CHECK(cudaMalloc(&d_sums, rows * sizeof(float)));
    CHECK(cudaMemcpy(d_matrix, h_matrix.data(), rows * cols * sizeof(float), cudaMemcpyHostToDevice));

    const auto start = std::chrono::steady_clock::now();
    sumRows(d_matrix, d_sums, rows, cols);
    CHECK_LAUNCH();
    const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
    printf("%d rows of %d in %.3f ms\n", rows, cols, spent.count());

    CHECK(cudaMemcpy(h_sums.data(), d_sums, rows * sizeof(float), cudaMemcpyDeviceToHost));
    std::ofstream out(argv[2]);
    for (float sum : h_sums) out << sum << '\n';
    CHECK(cudaFree(d_matrix));
    CHECK(cudaFree(d_sums));
    return 0;
}
