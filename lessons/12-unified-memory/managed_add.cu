// Lesson 12: add two vectors in managed memory, which the host and the device both reach.
#include <cstdio>

#include "check.h"

constexpr int N = 1 << 20;
constexpr int THREADS = 256;

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

int main() {
    float *a, *b, *c;
    CHECK(cudaMallocManaged(&a, N * sizeof(float)));
    CHECK(cudaMallocManaged(&b, N * sizeof(float)));
    CHECK(cudaMallocManaged(&c, N * sizeof(float)));

    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = 2 * i;
        c[i] = -1; // No sum is negative, so -1 means "not written yet".
    }
    printf("before the launch: c[%d] = %.0f\n", N - 1, c[N - 1]);

    int blocks = (N + THREADS - 1) / THREADS;
    add<<<blocks, THREADS>>>(a, b, c, N);
    CHECK_LAUNCH();

#ifdef READ_EARLY // Wrong on purpose: the kernel may still be running.
    printf("before the wait:   c[%d] = %.0f\n", N - 1, c[N - 1]);
#endif

    CHECK(cudaDeviceSynchronize());
    printf("after the wait:    c[%d] = %.0f\n", N - 1, c[N - 1]);

    int errors = 0;
    for (int i = 0; i < N; i++) {
        if (c[i] != a[i] + b[i]) {
            errors++;
        }
    }
    printf("errors: %d\n", errors);

    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(c));
    return errors == 0 ? 0 : 1;
}
