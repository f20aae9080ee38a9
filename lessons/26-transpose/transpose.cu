// Lesson 26: transpose a square matrix in three ways, with a plain copy as the yardstick.
// To time it on a GPU: make run-26 NVCCFLAGS="-DSIDE=8192 -DTIMED"
#include <cstdio>
#include <vector>

#include "check.h"

#ifndef SIDE
#define SIDE 256
#endif

// A block of TILE x ROWS threads moves a tile of TILE x TILE elements, so a thread moves four.
constexpr int TILE = 32;
constexpr int ROWS = 8;
static_assert(SIDE % TILE == 0, "These kernels have no guards, so SIDE must be a multiple of 32.");

__global__ void copyMatrix(const float *in, float *out, int n) {
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int lane = threadIdx.x;
    for (int k = 0; k < TILE; k += ROWS) {
        int row = threadIdx.y + k;
        out[(top + row) * n + left + lane] = in[(top + row) * n + left + lane];
    }
}

__global__ void transposeNaive(const float *in, float *out, int n) {
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int lane = threadIdx.x;
    for (int k = 0; k < TILE; k += ROWS) {
        int row = threadIdx.y + k;
        out[(left + lane) * n + top + row] = in[(top + row) * n + left + lane];
    }
}

template <int PADDING>
__global__ void transposeTiled(const float *in, float *out, int n) {
    __shared__ float tile[TILE][TILE + PADDING];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int lane = threadIdx.x;
    for (int k = 0; k < TILE; k += ROWS) {
        int row = threadIdx.y + k;
        tile[row][lane] = in[(top + row) * n + left + lane];
    }
#ifndef NO_BARRIER
    __syncthreads();
#endif
    for (int k = 0; k < TILE; k += ROWS) {
        int row = threadIdx.y + k;
        out[(left + row) * n + top + lane] = tile[lane][row];
    }
}

// Prints the mean time of 20 launches, which means something only on a GPU.
template <typename Launch>
void printTime(Launch launch, size_t bytesMoved) {
    const int repeats = 20;
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    launch(); // warm up
    CHECK(cudaEventRecord(start));
    for (int k = 0; k < repeats; k++) {
        launch();
    }
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("    %.3f ms, %.0f GB/s\n", ms / repeats, bytesMoved / (ms / repeats) / 1e6);
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
}

using Kernel = void (*)(const float *, float *, int);

// Runs one version, and returns how many of its results differ from those expected.
int run(const char *name, Kernel kernel, const std::vector<float> &expected, const float *d_in, float *d_out) {
    const size_t bytes = expected.size() * sizeof(float);
    auto launch = [&] {
        kernel<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, ROWS)>>>(d_in, d_out, SIDE);
        CHECK_LAUNCH();
    };

    std::vector<float> h_out(expected.size());
    CHECK(cudaMemset(d_out, 0, bytes));
    launch();
    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    int errors = 0;
    for (size_t i = 0; i < expected.size(); i++) {
        errors += h_out[i] != expected[i];
    }
    printf("%-6s errors: %d\n", name, errors);
#ifdef TIMED
    printTime(launch, 2 * bytes);
#endif
    return errors;
}

int main() {
    const int n = SIDE;
    std::vector<float> h_in(n * n), h_transposed(n * n);
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) {
            h_in[y * n + x] = y * n + x + 1;
            h_transposed[x * n + y] = h_in[y * n + x];
        }
    }
    const size_t bytes = h_in.size() * sizeof(float);
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    int errors = run("copy", copyMatrix, h_in, d_in, d_out);
    errors += run("naive", transposeNaive, h_transposed, d_in, d_out);
    errors += run("tiled", transposeTiled<0>, h_transposed, d_in, d_out);
    errors += run("padded", transposeTiled<1>, h_transposed, d_in, d_out);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return errors == 0 ? 0 : 1;
}
