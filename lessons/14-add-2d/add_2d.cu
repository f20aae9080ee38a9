// Lesson 14: add two images, with a two-dimensional grid and a thread for each pixel.
#include <cstdio>
#include <vector>

#include "check.h"

#ifndef BLOCK_SIDE
#define BLOCK_SIDE 16
#endif

constexpr int WIDTH = 1920;
constexpr int HEIGHT = 1080;

__global__ void add(const int *a, const int *b, int *c, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int i = y * width + x;
        c[i] = a[i] + b[i];
    }
}

int main() {
    const int n = WIDTH * HEIGHT;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_a(n), h_b(n), h_c(n);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            h_a[y * WIDTH + x] = x;
            h_b[y * WIDTH + x] = 10000 * y;
        }
    }

    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_c, 0, bytes)); // A pixel that no thread writes will show as 0.

    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid((WIDTH + block.x - 1) / block.x, (HEIGHT + block.y - 1) / block.y);
#ifdef ROUND_DOWN // Wrong on purpose.
    grid = dim3(WIDTH / block.x, HEIGHT / block.y);
#endif
    printf("%u x %u blocks of %u x %u threads\n", grid.x, grid.y, block.x, block.y);

    add<<<grid, block>>>(d_a, d_b, d_c, WIDTH, HEIGHT);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));

    int errors = 0;
    for (int i = 0; i < n; i++) {
        if (h_c[i] != h_a[i] + h_b[i]) {
            errors++;
        }
    }
    printf("c(7, 3) = %d\n", h_c[3 * WIDTH + 7]);
    printf("c(%d, %d) = %d\n", WIDTH - 1, HEIGHT - 1, h_c[n - 1]);
    printf("errors: %d\n", errors);
    return errors == 0 ? 0 : 1;
}
