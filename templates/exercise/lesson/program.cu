// Lesson __NUMBER__: each thread squares its own index.
#include <cstdio>

#include "check.h"

constexpr int N = 8;

__global__ void square(int *squares, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        squares[i] = i * i;
    }
}

int main() {
    int h_squares[N];
    int *d_squares;
    CHECK(cudaMalloc(&d_squares, sizeof(h_squares)));

    square<<<1, 32>>>(d_squares, N);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_squares, d_squares, sizeof(h_squares), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_squares));

    printf("squares:");
    for (int value : h_squares) {
        printf(" %d", value);
    }
    printf("\n");
    return 0;
}
