// Lesson 48's ladder: the residual addition and RMS normalisation, against a plain copy. A row has up to 4096 columns,
// and a multiple of 4. The new x has an array of its own, so that every run has the same input.
// On a GPU: nvcc -O3 -arch=native -Icommon lessons/48-normalisation/ladder.cu && ./a.out [ROWS [COLUMNS]]
#include <cmath>
#include <vector>

#include "ladder.h"

constexpr int THREADS = 256;
constexpr int MAX_COLS = 4096;
constexpr float EPSILON = 1e-5f;
constexpr unsigned ALL_LANES = 0xffffffff;

// All threads of the block must call this, once, and all get the result.
template <int WARPS = THREADS / 32>
__device__ float blockSum(float value) {
    __shared__ float ofWarp[WARPS];
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(ALL_LANES, value, offset);
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = value;
    __syncthreads();
    float sum = 0.0f;
    for (int warp = 0; warp < WARPS; warp++) sum += ofWarp[warp];
    return sum;
}

// ---- A kernel for each step. Here and below, a block takes a row.

__global__ void add(const float *x, const float *update, float *newX, int cols) {
    const size_t first = size_t(blockIdx.x) * cols;
    for (int col = threadIdx.x; col < cols; col += THREADS) newX[first + col] = x[first + col] + update[first + col];
}

__global__ void findScales(const float *newX, float *scales, int cols) {
    const float *row = newX + size_t(blockIdx.x) * cols;
    float squares = 0.0f;
    for (int col = threadIdx.x; col < cols; col += THREADS) squares += row[col] * row[col];
    squares = blockSum(squares);
    if (threadIdx.x == 0) scales[blockIdx.x] = rsqrtf(squares / cols + EPSILON);
}

__global__ void applyScales(const float *newX, const float *scales, const float *gain, float *out, int cols) {
    const size_t first = size_t(blockIdx.x) * cols;
    const float scale = scales[blockIdx.x];
    for (int col = threadIdx.x; col < cols; col += THREADS) out[first + col] = newX[first + col] * scale * gain[col];
}

// ---- The lesson's kernel

__global__ void fused(const float *x, const float *update, const float *gain, float *newX, float *out, int cols) {
    constexpr int PER_THREAD = MAX_COLS / THREADS;
    const size_t first = size_t(blockIdx.x) * cols;

    float kept[PER_THREAD] = {};
    float squares = 0.0f;
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        const int col = k * THREADS + threadIdx.x;
        if (col < cols) kept[k] = x[first + col] + update[first + col];
        squares += kept[k] * kept[k];
    }

    const float scale = rsqrtf(blockSum(squares) / cols + EPSILON);

#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        const int col = k * THREADS + threadIdx.x;
        if (col < cols) {
            newX[first + col] = kept[k];
            out[first + col] = kept[k] * scale * gain[col];
        }
    }
}

// ---- One access of 16 bytes to each array, by each of 1024 threads

constexpr int WIDE = MAX_COLS / 4;

__device__ float4 fourAt(const float *row, int col, int cols) {
    return col < cols ? *reinterpret_cast<const float4 *>(&row[col]) : float4{};
}

__device__ void storeFour(float *row, int col, int cols, float4 four) {
    if (col < cols) *reinterpret_cast<float4 *>(&row[col]) = four;
}

// __restrict__ promises that no store changes an input, so the compiler may start all the loads before any store.
__global__ void fusedByFours(const float *__restrict__ x, const float *__restrict__ update,
                             const float *__restrict__ gain, float *__restrict__ newX, float *__restrict__ out,
                             int cols) {
    const size_t first = size_t(blockIdx.x) * cols;
    const int col = 4 * threadIdx.x;

    const float4 a = fourAt(x + first, col, cols), b = fourAt(update + first, col, cols);
    const float4 sum = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    const float squares = sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w;
    const float scale = rsqrtf(blockSum<WIDE / 32>(squares) / cols + EPSILON);

    const float4 g = fourAt(gain, col, cols);
    storeFour(newX + first, col, cols, sum);
    storeFour(out + first, col, cols,
              {sum.x * scale * g.x, sum.y * scale * g.y, sum.z * scale * g.z, sum.w * scale * g.w});
}

// ---- The host

// The reference for one row, which sums in double.
void normaliseOnHost(const float *x, const float *update, const float *gain, float *newX, float *out, int cols) {
    double squares = 0.0;
    for (int col = 0; col < cols; col++) {
        newX[col] = x[col] + update[col];
        squares += double(newX[col]) * newX[col];
    }
    const double scale = 1 / std::sqrt(squares / cols + EPSILON);
    for (int col = 0; col < cols; col++) out[col] = newX[col] * scale * gain[col];
}

int main(int argc, char **argv) {
    printDevice();
    const int rows = readSize(argc, argv, 1, {"rows", 32768, 7, 1 << 17});
    const int cols = readSize(argc, argv, 2, {"columns", 4096, 4092, MAX_COLS, 4});
    const size_t n = size_t(rows) * cols;
    std::vector<float> h_x = randomValues<float>(n, -1.0f, 1.0f);
    for (size_t i = 0; i < n; i++) h_x[i] *= 1 + i / cols % 5; // No row can pass with its neighbour's scale.
    const std::vector<float> h_update = randomValues<float>(n, -1.0f, 1.0f);
    const std::vector<float> h_gain = randomValues<float>(cols, 0.5f, 2.0f);
    const DeviceArray<float> d_x(h_x), d_update(h_update), d_gain(h_gain), d_scales(rows);
    measureCopy(h_x, d_x);

    // One array has both results: the new x, and then the normalised rows.
    std::vector<float> expected(2 * n);
    for (size_t i = 0; i < n; i += cols) {
        normaliseOnHost(&h_x[i], &h_update[i], h_gain.data(), &expected[i], &expected[n + i], cols);
    }

    // The bytes are the least that the task must move: two reads and two writes.
    Ladder<float> ladder(std::move(expected), bytesMoved(4.0 * n * sizeof(float)), relativeError(1e-5));
    ladder.rung("threeKernels", [&](float *d_both) {
        add<<<rows, THREADS>>>(d_x, d_update, d_both, cols);
        findScales<<<rows, THREADS>>>(d_both, d_scales, cols);
        applyScales<<<rows, THREADS>>>(d_both, d_scales, d_gain, d_both + n, cols);
    });
    const auto rung = [&](const char *name, auto kernel, int threads) {
        ladder.rung(name,
                    [&](float *d_both) { kernel<<<rows, threads>>>(d_x, d_update, d_gain, d_both, d_both + n, cols); });
    };
    rung("fused", fused, THREADS);
    rung("fusedByFours", fusedByFours, WIDE);
    return 0;
}
