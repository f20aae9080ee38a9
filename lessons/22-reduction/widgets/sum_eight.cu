// The lesson's tree, for eight values. Each thread is in a warp of its own, and so goes at its own pace.
#include "check.h"

constexpr int THREADS = 8;

__global__ void sumByTree(const int *a, int *total) {
    if (threadIdx.x > 0) return; // Lane 0 only.
    __shared__ int partial[THREADS];
    int t = threadIdx.y;
    partial[t] = a[t];
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
#ifndef NO_BARRIER
        __syncthreads();
#endif
    }
    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}

int main() {
    const int h_a[THREADS] = {3, 1, 4, 1, 5, 9, 2, 6};
    int *d_a, *d_total;
    CHECK(cudaMalloc(&d_a, sizeof(h_a)));
    CHECK(cudaMalloc(&d_total, sizeof(int)));
    CHECK(cudaMemcpy(d_a, h_a, sizeof(h_a), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_total, 0, sizeof(int)));

    sumByTree<<<1, dim3(32, THREADS)>>>(d_a, d_total);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_total));
    return 0;
}
