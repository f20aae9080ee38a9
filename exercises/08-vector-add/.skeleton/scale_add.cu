// Exercise 08: compute c[i] = 2 * a[i] + b[i] on the GPU, with one thread for each element.
// Check your answer with: make check-08
#include <cstdio>

#include "check.h"

constexpr int N = 256;

__global__ void scaleAdd(const int *a, const int *b, int *c, int n) {
    // TODO: Compute this thread's element of c. The block may have more than n threads.
}

int main() {
    int h_a[N], h_b[N], h_c[N] = {};

    // TODO: Allocate d_a, d_b and d_c on the device, with room for N ints each.

    // TODO: Fill the inputs on the host, with h_a[i] = i and h_b[i] = 1.

    // TODO: Copy the inputs to the device.

    // TODO: Launch scaleAdd with one block of N threads, and check the launch.

    // TODO: Copy the result back into h_c.

    // TODO: Free the device memory.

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
