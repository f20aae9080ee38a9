// Fails with requirement: the results are right, but one thread does all the work.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void tally(const int *amounts, int *count, int *total, int n) {
    for (int i = 0; i < n; i++) {
        if (amounts[i] > 0) {
            *count += 1;
            *total += amounts[i];
        }
    }
}

// A deposit is an amount above 0. Sets *d_count to their number, and *d_total to their sum.
// All three pointers are to device memory, the two results hold junk at first, and n is at least 1.
void sumDeposits(const int *d_amounts, int *d_count, int *d_total, int n) {
    CHECK(cudaMemset(d_count, 0, sizeof(int)));
    CHECK(cudaMemset(d_total, 0, sizeof(int)));

    tally<<<1, 1>>>(d_amounts, d_count, d_total, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1000;
    std::vector<int> h_amounts(n);
    for (int i = 0; i < n; i++) {
        h_amounts[i] = i * 37 % 101 - 40;
    }

    int *d_amounts, *d_count, *d_total;
    CHECK(cudaMalloc(&d_amounts, n * sizeof(int)));
    CHECK(cudaMalloc(&d_count, sizeof(int)));
    CHECK(cudaMalloc(&d_total, sizeof(int)));
    CHECK(cudaMemcpy(d_amounts, h_amounts.data(), n * sizeof(int), cudaMemcpyHostToDevice));

    sumDeposits(d_amounts, d_count, d_total, n);

    int h_count, h_total;
    CHECK(cudaMemcpy(&h_count, d_count, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(&h_total, d_total, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_amounts));
    CHECK(cudaFree(d_count));
    CHECK(cudaFree(d_total));

    printf("%d deposits, worth %d\n", h_count, h_total);
    return 0;
}

// Earns 4 of 10.
