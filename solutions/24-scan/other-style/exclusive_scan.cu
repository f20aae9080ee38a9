// Another right answer: 64 warps each sum a part, and then scan it by shuffles, carrying a total along.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int PARTS = 64;

__global__ void sumParts(const int *in, int *totals, int n, int length) {
    const int end = min(n, int(blockIdx.x + 1) * length);
    int sum = 0;
    for (int i = blockIdx.x * length + threadIdx.x; i < end; i += 32) sum += in[i];
    for (int bit = 1; bit < 32; bit *= 2) sum += __shfl_xor_sync(~0u, sum, bit);
    if (threadIdx.x == 0) totals[blockIdx.x] = sum;
}

__global__ void scanParts(const int *in, int *out, const int *totals, int n, int length) {
    const int lane = threadIdx.x, end = min(n, int(blockIdx.x + 1) * length);
    int carry = 0;
    for (int part = 0; part < blockIdx.x; part++) carry += totals[part];
    for (int first = blockIdx.x * length; first < end; first += 32) {
        const int i = first + lane, value = i < end ? in[i] : 0;
        int sum = value;
        for (int gap = 1; gap < 32; gap *= 2) {
            const int left = __shfl_up_sync(~0u, sum, gap);
            if (lane >= gap) sum += left;
        }
        if (i < end) out[i] = carry + sum - value;
        carry += __shfl_sync(~0u, sum, 31);
    }
}

void exclusiveScan(const int *d_in, int *d_out, int n) {
    const int length = (n + PARTS - 1) / PARTS;
    int *d_totals;
    CHECK(cudaMalloc(&d_totals, PARTS * sizeof(int)));
    sumParts<<<PARTS, 32>>>(d_in, d_totals, n, length);
    CHECK_LAUNCH();
    scanParts<<<PARTS, 32>>>(d_in, d_out, d_totals, n, length);
    CHECK_LAUNCH();
    CHECK(cudaFree(d_totals));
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
