// Lesson 28's ladder: an n x n product in floats, where n is a multiple of 4. -DLIBRARY adds cuBLAS's product.
// On a GPU: nvcc -O3 -arch=native -Icommon -DLIBRARY -lcublas lessons/28-matmul/ladder.cu && ./a.out [N]
#include <algorithm>
#include <cfloat>
#include <future>
#include <vector>

#ifdef LIBRARY
#include <cublas_v2.h>
#endif

#include "ladder.h"

constexpr int TILE = 16; // A block has TILE x TILE threads.
constexpr int THREADS = TILE * TILE;

// ---- The lesson's kernel, in which a thread computes PER x PER results

// Beyond its edges a matrix reads as 0, which adds nothing to a sum.
__device__ float at(const float *matrix, int row, int col, int n) {
    return row < n && col < n ? matrix[row * n + col] : 0.0f;
}

template <int PER>
__global__ void registerTiled(const float *a, const float *b, float *c, int n) {
    constexpr int WIDE = TILE * PER;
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

// ---- 8 x 8 results a thread, and 16 bytes an access. Every row of a matrix must start at a multiple of 16 bytes.

constexpr int SIDE = 128; // A block computes SIDE x SIDE results,
constexpr int DEPTH = 8;  // in steps of DEPTH along its strips. So a tile has four floats for each thread.

struct alignas(16) Tiles {
    float a[DEPTH][SIDE + 4]; // Transposed, and padded so that filling it has no bank conflict.
    float b[DEPTH][SIDE];
};

// What one thread brings to the tiles in one step.
struct Share {
    float4 a, b;
};

__device__ float4 fourAt(const float *matrix, int row, int col, int n) {
    return row < n && col < n ? *reinterpret_cast<const float4 *>(&matrix[row * n + col]) : float4{};
}

// Two threads take a row of A's tile, and 32 take a row of B's.
__device__ Share fetch(const float *a, const float *b, int start, int n) {
    int t = threadIdx.y * TILE + threadIdx.x;
    return {fourAt(a, blockIdx.y * SIDE + t / 2, start + t % 2 * 4, n),
            fourAt(b, start + t / 32, blockIdx.x * SIDE + t % 32 * 4, n)};
}

__device__ void fill(Tiles &tiles, Share share) {
    int t = threadIdx.y * TILE + threadIdx.x;
    int row = t / 2, k = t % 2 * 4;
    tiles.a[k][row] = share.a.x;
    tiles.a[k + 1][row] = share.a.y;
    tiles.a[k + 2][row] = share.a.z;
    tiles.a[k + 3][row] = share.a.w;
    *reinterpret_cast<float4 *>(&tiles.b[t / 32][t % 32 * 4]) = share.b;
}

// Where a thread's i-th row or column lies in the block's square: four neighbours in each half.
__device__ int place(int thread, int i) {
    return i / 4 * (SIDE / 2) + thread * 4 + i % 4;
}

__device__ void accumulate(const Tiles &tiles, float (&sum)[8][8]) {
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        float fromA[8], fromB[8];
        for (int i = 0; i < 8; i++) { // The compiler sees aligned neighbours, and makes four loads of these 16.
            fromA[i] = tiles.a[k][place(threadIdx.y, i)];
            fromB[i] = tiles.b[k][place(threadIdx.x, i)];
        }
        for (int i = 0; i < 8; i++) {
            for (int j = 0; j < 8; j++) {
                sum[i][j] += fromA[i] * fromB[j];
            }
        }
    }
}

__device__ void store(const float (&sum)[8][8], float *c, int n) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j += 4) {
            int row = blockIdx.y * SIDE + place(threadIdx.y, i);
            int col = blockIdx.x * SIDE + place(threadIdx.x, j);
            if (row < n && col < n) {
                *reinterpret_cast<float4 *>(&c[row * n + col]) =
                    make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
            }
        }
    }
}

// __launch_bounds__ has the compiler leave enough registers for two blocks on a multiprocessor.
__global__ void __launch_bounds__(THREADS, 2) vectorised(const float *a, const float *b, float *c, int n) {
    __shared__ Tiles tiles;
    float sum[8][8] = {};
    for (int start = 0; start < n; start += DEPTH) {
        fill(tiles, fetch(a, b, start, n));
        __syncthreads();
        accumulate(tiles, sum);
        __syncthreads();
    }
    store(sum, c, n);
}

__global__ void __launch_bounds__(THREADS, 2) prefetched(const float *a, const float *b, float *c, int n) {
    __shared__ Tiles tiles;
    float sum[8][8] = {};
    Share share = fetch(a, b, 0, n);
    for (int start = 0; start < n; start += DEPTH) {
        fill(tiles, share);
        __syncthreads();
        share = fetch(a, b, start + DEPTH, n); // It arrives while we multiply.
        accumulate(tiles, sum);
        __syncthreads();
    }
    store(sum, c, n);
}

// ---- The host

// The reference sums in double. It takes a band of rows at a time, so that a row of B is used while it is in the cache.
std::vector<float> multiplyOnHost(const float *a, const float *b, int n) {
    constexpr int BAND = 32;
    std::vector<float> c(n * n);
    const auto multiplyBand = [&c, a, b, n](int top) {
        const int rows = std::min(top + BAND, n) - top;
        std::vector<double> sums(rows * n);
        for (int k = 0; k < n; k++) {
            for (int row = 0; row < rows; row++) {
                const double fromA = a[(top + row) * n + k];
                double *sum = &sums[row * n];
                for (int col = 0; col < n; col++) sum[col] += fromA * b[k * n + col];
            }
        }
        std::copy(sums.begin(), sums.end(), &c[top * n]);
    };
    std::vector<std::future<void>> bands;
    for (int top = 0; top < n; top += BAND) bands.push_back(std::async(std::launch::async, multiplyBand, top));
    for (std::future<void> &band : bands) band.get();
    return c;
}

#ifdef LIBRARY
void checkCublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
        exit(EXIT_FAILURE);
    }
}

void measureCublas(Ladder<float> &ladder, const float *d_a, const float *d_b, int n) {
    cublasHandle_t handle;
    checkCublas(cublasCreate(&handle)); // Its default mode is plain float, with no tensor cores.
    const float one = 1, zero = 0;
    ladder.rung("cublasSgemm", [&](float *d_c) {
        // cuBLAS stores by columns, so it sees each matrix transposed, and the factors change places.
        checkCublas(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, d_b, n, d_a, n, &zero, d_c, n));
    });
    checkCublas(cublasDestroy(handle));
}
#endif

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"rows", 4096, 132, 16384, 4});
    const std::vector<float> h_a = randomValues<float>(n * n, -1.0f, 1.0f);
    const std::vector<float> h_b = randomValues<float>(n * n, -1.0f, 1.0f);
    const DeviceArray<float> d_a(h_a), d_b(h_b);

    // This leaves room for the rounding of floats, and none for the tensor cores' shorter TF32.
    const Tolerance tolerance = absoluteError(2 * FLT_EPSILON * n);
    Ladder<float> ladder(multiplyOnHost(h_a.data(), h_b.data(), n), flopsDone(2.0 * n * n * n), tolerance);
#ifdef LIBRARY
    measureCublas(ladder, d_a, d_b, n);
#endif

    const auto rung = [&](const char *name, auto kernel, int side) {
        const dim3 blocks(blocksFor(n, side), blocksFor(n, side)), threads(TILE, TILE);
        ladder.rung(name, [&](float *d_c) { kernel<<<blocks, threads>>>(d_a, d_b, d_c, n); });
    };
    rung("registerTiled<4>", registerTiled<4>, 4 * TILE);
    rung("registerTiled<8>", registerTiled<8>, 8 * TILE);
    rung("vectorised", vectorised, SIDE);
    rung("prefetched", prefetched, SIDE);
    return 0;
}
