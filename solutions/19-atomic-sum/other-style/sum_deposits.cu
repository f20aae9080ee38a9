// A right answer in another style: a kernel clears the results, and each thread keeps subtotals over a stride loop.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void clear(int *a, int *b) {
    *a = *b = 0;
}

__global__ void gather(const int *amounts, int n, int *count, int *total) {
    int myCount = 0, myTotal = 0;
    for (int k = threadIdx.x + blockDim.x * blockIdx.x; k < n; k += blockDim.x * gridDim.x) {
        myCount += amounts[k] > 0;
        myTotal += max(amounts[k], 0);
    }
    atomicAdd(count, myCount);
    atomicAdd(total, myTotal);
}

static void sumDeposits(const int *amounts, int *count, int *total, int n) {
    clear<<<1, 1>>>(count, total);
    CHECK_LAUNCH();
    gather<<<12, 96>>>(amounts, n, count, total);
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
