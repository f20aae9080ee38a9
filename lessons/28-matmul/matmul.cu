// Lesson 28: multiply two n x n matrices in three ways, each with more reuse than the last.
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

#include "check.h"

// On a GPU, try: make run-28 NVCCFLAGS="-DSIZE=4096 -DTIMED"
#ifndef SIZE
#define SIZE 128
#endif

constexpr int TILE = 16;         // A block has TILE x TILE threads.
constexpr int PER = 4;           // In registerTiled, a thread computes PER x PER results,
constexpr int WIDE = TILE * PER; // and so a block computes WIDE x WIDE.

__global__ void naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y;
    int col = blockIdx.x * TILE + threadIdx.x;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}

// Beyond its edges a matrix reads as 0, which adds nothing to a sum.
__device__ float at(const float *matrix, int row, int col, int n) {
    return row < n && col < n ? matrix[row * n + col] : 0.0f;
}

__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tileA[y][x] = at(a, row, start + x, n);
        tileB[y][x] = at(b, start + y, col, n);
        __syncthreads(); // The tiles are full.
        for (int k = 0; k < TILE; k++) {
            sum += tileA[y][k] * tileB[k][x];
        }
#ifndef ONE_BARRIER
        __syncthreads(); // Everyone has finished with them.
#endif
    }
    if (row < n && col < n) {
        c[row * n + col] = sum;
    }
}

__global__ void registerTiled(const float *a, const float *b, float *c, int n) {
    __shared__ float tileA[WIDE][TILE], tileB[TILE][WIDE];
    int x = threadIdx.x, y = threadIdx.y;
    // A thread's results lie TILE apart, so that neighbouring threads touch neighbouring columns.
    int row = blockIdx.y * WIDE + y;
    int col = blockIdx.x * WIDE + x;

    float sum[PER][PER] = {};
    for (int start = 0; start < n; start += TILE) {
        for (int i = 0; i < PER; i++) {
            tileA[y + i * TILE][x] = at(a, row + i * TILE, start + x, n);
            tileB[y][x + i * TILE] = at(b, start + y, col + i * TILE, n);
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float fromA[PER], fromB[PER];
            for (int i = 0; i < PER; i++) {
                fromA[i] = tileA[y + i * TILE][k];
                fromB[i] = tileB[k][x + i * TILE];
            }
            for (int i = 0; i < PER; i++) {
                for (int j = 0; j < PER; j++) {
                    sum[i][j] += fromA[i] * fromB[j];
                }
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < PER; i++) {
        for (int j = 0; j < PER; j++) {
            if (row + i * TILE < n && col + j * TILE < n) {
                c[(row + i * TILE) * n + col + j * TILE] = sum[i][j];
            }
        }
    }
}

// The CPU is slow at this, so of a large product it checks only about 128 rows.
int countErrors(const std::vector<float> &a, const std::vector<float> &b, const std::vector<float> &c, int n) {
    int errors = 0;
    for (int row = 0; row < n; row += std::max(1, n / 128 - 1)) {
        std::vector<float> wanted(n);
        for (int k = 0; k < n; k++) {
            for (int col = 0; col < n; col++) wanted[col] += a[row * n + k] * b[k * n + col];
        }
        for (int col = 0; col < n; col++) errors += c[row * n + col] != wanted[col];
    }
    return errors;
}

// The mean of 10 runs.
template <typename Work>
float milliseconds(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    for (int run = 0; run < 10; run++) work();
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float total;
    CHECK(cudaEventElapsedTime(&total, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return total / 10;
}

struct Version {
    const char *name;
    void (*kernel)(const float *, const float *, float *, int);
    int side; // A block computes side x side results.
};

int main() {
    const int n = SIZE;
    const size_t bytes = sizeof(float) * n * n;
    // Small whole numbers keep every sum exact, in any order.
    std::vector<float> h_a(n * n), h_b(n * n), h_c(n * n);
    std::minstd_rand generator;
    for (float &value : h_a) value = generator() % 9 - 4.0f;
    for (float &value : h_b) value = generator() % 9 - 4.0f;

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b.data(), bytes, cudaMemcpyHostToDevice));

    printf("%d x %d\n", n, n);
    const Version versions[] = {{"naive", naive, TILE}, {"tiled", tiled, TILE}, {"registerTiled", registerTiled, WIDE}};
    int allErrors = 0;
    for (const Version &version : versions) {
        const int blocks = (n + version.side - 1) / version.side;
        const auto multiply = [&] {
            version.kernel<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(d_a, d_b, d_c, n);
            CHECK_LAUNCH();
        };
        CHECK(cudaMemset(d_c, 0xff, bytes)); // NaNs, so that no version inherits the last one's answer.
        multiply();
        CHECK(cudaMemcpy(h_c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
        const int errors = countErrors(h_a, h_b, h_c, n);
        allErrors += errors;
        printf("%-13s  %2d blocks  errors: %d\n", version.name, blocks * blocks, errors);
#ifdef TIMED
        const float ms = milliseconds(multiply);
        printf("    %.2f ms, %.1f TFLOP/s\n", ms, 2.0 * n * n * n / ms / 1e9);
#endif
    }

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return allErrors == 0 ? 0 : 1;
}
