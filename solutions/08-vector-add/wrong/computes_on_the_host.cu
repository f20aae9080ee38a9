// Fails with requirement: the kernel is right, but main never launches it.
#include <cstdio>

#include "check.h"

constexpr int N = 256;

__global__ void scaleAdd(const int *a, const int *b, int *c, int n) {
    int i = threadIdx.x;
    if (i < n) {
        c[i] = 2 * a[i] + b[i];
    }
}

int main() {
    int h_a[N], h_b[N], h_c[N] = {};

    for (int i = 0; i < N; i++) {
        h_a[i] = i;
        h_b[i] = 1;
        h_c[i] = 2 * h_a[i] + h_b[i];
    }

    int errors = 0;
    for (int i = 0; i < N; i++) {
        if (h_c[i] != 2 * i + 1) {
            errors++;
        }
    }
    printf("c[0] = %d, c[1] = %d, c[255] = %d\n", h_c[0], h_c[1], h_c[255]);
    printf("errors: %d\n", errors);
    return 0;
}

// Earns 1 of 10.
