// Lesson 49's ladder: a matrix of 8-bit codes times a vector, against a plain copy. A row has a multiple of 16 columns.
// On a GPU: nvcc -O3 -arch=native -Icommon lessons/49-quantisation/ladder.cu && ./a.out [ROWS [COLUMNS]]
#include <cfloat>
#include <climits>
#include <cstdint>
#include <vector>

#include "ladder.h"

constexpr int THREADS = 128;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// ---- Two ways to turn the code in one of a word's bytes into a float

struct ByCast {
    static __device__ float codeAt(int word, int byte) { return int8_t(word >> 8 * byte); }
};

// A multiprocessor converts far fewer numbers in a cycle than it adds. The float with the bits 0x4b0000NN is
// 2^23 + 0xNN, so it is enough to put the byte there, and subtract. Flipping the byte's sign bit first adds 128 to it.
struct ByBits {
    static __device__ float codeAt(int word, int byte) {
        const unsigned bits = __byte_perm(word ^ 0x80808080, 0x4b000000, 0x7650 + byte);
        return __uint_as_float(bits) - (8388608.0f + 128);
    }
};

template <typename Convert>
__device__ float addFour(float sum, int word, float4 x) {
    sum += Convert::codeAt(word, 0) * x.x;
    sum += Convert::codeAt(word, 1) * x.y;
    sum += Convert::codeAt(word, 2) * x.z;
    return sum + Convert::codeAt(word, 3) * x.w;
}

// Lane 0 gets the result.
__device__ float warpSum(float sum) {
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    return sum;
}

// ---- The lesson's kernel. `words` has four codes in each element.

__global__ void rowPerWarp(const int *words, const float *scales, const float *x, float *y, int rows, int cols) {
    const int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;

    const int2 *codes = reinterpret_cast<const int2 *>(words) + size_t(row) * (cols / 8);
    float sum = 0.0f;
    for (int i = lane; i < cols / 8; i += 32) {
        const int2 eight = codes[i];
        const float4 *xs = reinterpret_cast<const float4 *>(x) + 2 * i;
        sum = addFour<ByCast>(sum, eight.x, xs[0]);
        sum = addFour<ByCast>(sum, eight.y, xs[1]);
    }
    sum = warpSum(sum);
    if (lane == 0) y[row] = scales[row] * sum;
}

// ---- A warp takes ROWS rows, so each element of x that it loads serves that many codes

template <int ROWS, typename Convert>
__global__ void __launch_bounds__(THREADS)
    rowsPerWarp(const int *words, const float *scales, const float *x, float *y, int rows, int cols) {
    const int top = (blockIdx.x * WARPS + threadIdx.x / 32) * ROWS, lane = threadIdx.x % 32;
    if (top >= rows) return;

    const int4 *codes = reinterpret_cast<const int4 *>(words);
    float sums[ROWS] = {};
    for (int i = lane; i < cols / 16; i += 32) {
        // Spare rows repeat the last, which keeps branches out of the loop. __ldcs says that a code is used only once,
        // so that the caches keep x.
        int4 sixteens[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) sixteens[r] = __ldcs(&codes[size_t(min(top + r, rows - 1)) * (cols / 16) + i]);

        const float4 *xs = reinterpret_cast<const float4 *>(x) + 4 * i;
        const float4 x0 = xs[0], x1 = xs[1], x2 = xs[2], x3 = xs[3];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            sums[r] = addFour<Convert>(sums[r], sixteens[r].x, x0);
            sums[r] = addFour<Convert>(sums[r], sixteens[r].y, x1);
            sums[r] = addFour<Convert>(sums[r], sixteens[r].z, x2);
            sums[r] = addFour<Convert>(sums[r], sixteens[r].w, x3);
        }
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        const float sum = warpSum(sums[r]);
        if (lane == 0 && top + r < rows) y[top + r] = scales[top + r] * sum;
    }
}

int main(int argc, char **argv) {
    printDevice();
    const int rows = readSize(argc, argv, 1, {"rows", 65536, 37, 1 << 18});
    const int cols = readSize(argc, argv, 2, {"columns", 8192, 1072, 1 << 14, 16});
    const size_t n = size_t(rows) * cols;
    const std::vector<int> h_words = randomValues<int>(n / 4, INT_MIN, INT_MAX);
    const std::vector<float> h_scales = randomValues<float>(rows, 0.5f / 128, 1.0f / 128);
    const std::vector<float> h_x = randomValues<float>(cols, -1.0f, 1.0f);
    const DeviceArray<int> d_words(h_words);
    const DeviceArray<float> d_scales(h_scales), d_x(h_x);
    measureCopy(h_words, d_words);

    std::vector<float> expected(rows);
    for (int row = 0; row < rows; row++) {
        const int *words = &h_words[size_t(row) * cols / 4];
        double sum = 0.0;
        for (int col = 0; col < cols; col++) sum += double(int8_t(words[col / 4] >> col % 4 * 8)) * h_x[col];
        expected[row] = h_scales[row] * sum;
    }

    // The bytes are the codes, the scales, x and y, once each.
    const Amount amount = bytesMoved(n + (2.0 * rows + cols) * sizeof(float));
    Ladder<float> ladder(std::move(expected), amount, absoluteError(2 * FLT_EPSILON * cols));
    const auto rung = [&](const char *name, auto kernel, int rowsOfWarp) {
        const int blocks = blocksFor(rows, WARPS * rowsOfWarp);
        ladder.rung(name, [&](float *d_y) { kernel<<<blocks, THREADS>>>(d_words, d_scales, d_x, d_y, rows, cols); });
    };
    rung("rowPerWarp", rowPerWarp, 1);
    rung("rowsPerWarp", rowsPerWarp<4, ByCast>, 4);
    rung("convertedByBits", rowsPerWarp<4, ByBits>, 4);
    rung("eightRows", rowsPerWarp<8, ByBits>, 8);
    return 0;
}
