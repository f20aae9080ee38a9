// Lesson 16: a program that prints the right answer, and is wrong on purpose.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void deposit(int *balance, const int *amount, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef GUARD
    if (i >= n) {
        return;
    }
#endif
    balance[i] += amount[i];
}

#ifndef ACCOUNTS
#define ACCOUNTS 1000000
#endif

int main() {
    const int n = ACCOUNTS;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_amount(n), h_balance(n);
    for (int i = 0; i < n; i++) {
        h_amount[i] = i % 100;
    }

    int *d_balance, *d_amount;
    CHECK(cudaMalloc(&d_balance, bytes));
    CHECK(cudaMalloc(&d_amount, bytes));
    CHECK(cudaMemcpy(d_amount, h_amount.data(), bytes, cudaMemcpyHostToDevice));
#ifndef NO_MEMSET
    CHECK(cudaMemset(d_balance, 0, bytes));
#endif

    deposit<<<(n + 255) / 256, 256>>>(d_balance, d_amount, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_balance.data(), d_balance, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_balance));
    CHECK(cudaFree(d_amount));

    int errors = 0;
    for (int i = 0; i < n; i++) {
        if (h_balance[i] != h_amount[i]) {
            errors++;
        }
    }
    printf("%d accounts, errors: %d\n", n, errors);
    return 0;
}
