// Lesson 31's ladder: the softmax of rows of up to 4096 scores, against a plain copy.
// On a GPU: nvcc -O3 -arch=native -Icommon solutions/31-softmax/ladder/ladder.cu && ./a.out [ROWS [COLUMNS]]
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "ladder.h"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int PER_THREAD = 16; // The scores that a thread of softmaxInRegisters can keep.

struct Max {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

struct Sum {
    __device__ float operator()(float a, float b) const { return a + b; }
};

// All threads of the block must call this, and all get the result.
template <typename Combine>
__device__ float blockReduce(float value, Combine combine) {
    __shared__ float ofWarp[WARPS];
    for (int offset = 16; offset > 0; offset /= 2) {
        value = combine(value, __shfl_down_sync(ALL_LANES, value, offset));
    }
    if (threadIdx.x % 32 == 0) {
        ofWarp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    value = ofWarp[0];
    for (int warp = 1; warp < WARPS; warp++) {
        value = combine(value, ofWarp[warp]);
    }
    __syncthreads(); // Lets the caller call again without a race.
    return value;
}

__global__ void softmaxInThreePasses(const float *in, float *out, int cols) {
    const float *x = in + size_t(blockIdx.x) * cols;
    float *y = out + size_t(blockIdx.x) * cols;

    float largest = -FLT_MAX;
    for (int col = threadIdx.x; col < cols; col += THREADS) {
        largest = fmaxf(largest, x[col]);
    }
    largest = blockReduce(largest, Max());

    float sum = 0.0f;
    for (int col = threadIdx.x; col < cols; col += THREADS) {
        sum += expf(x[col] - largest);
    }
    sum = blockReduce(sum, Sum());

    for (int col = threadIdx.x; col < cols; col += THREADS) {
        y[col] = expf(x[col] - largest) / sum;
    }
}

__global__ void softmaxOnline(const float *in, float *out, int cols) {
    const float *x = in + size_t(blockIdx.x) * cols;
    float *y = out + size_t(blockIdx.x) * cols;

    float myLargest = -FLT_MAX, mySum = 0.0f;
    for (int col = threadIdx.x; col < cols; col += THREADS) {
        float score = x[col];
        float next = fmaxf(myLargest, score);
        mySum = mySum * expf(myLargest - next) + expf(score - next);
        myLargest = next;
    }
    float largest = blockReduce(myLargest, Max());
    float sum = blockReduce(mySum * expf(myLargest - largest), Sum());

    for (int col = threadIdx.x; col < cols; col += THREADS) {
        y[col] = expf(x[col] - largest) / sum;
    }
}

// A row may have at most THREADS * PER_THREAD columns.
__global__ void softmaxInRegisters(const float *in, float *out, int cols) {
    const float *x = in + size_t(blockIdx.x) * cols;
    float *y = out + size_t(blockIdx.x) * cols;

    float kept[PER_THREAD];
    float largest = -FLT_MAX;
    for (int k = 0; k < PER_THREAD; k++) {
        int col = k * THREADS + threadIdx.x;
        kept[k] = col < cols ? x[col] : -INFINITY; // Its exponential is 0.
        largest = fmaxf(largest, kept[k]);
    }
    largest = blockReduce(largest, Max());

    float sum = 0.0f;
    for (int k = 0; k < PER_THREAD; k++) {
        kept[k] = expf(kept[k] - largest);
        sum += kept[k];
    }
    sum = blockReduce(sum, Sum());

    for (int k = 0; k < PER_THREAD; k++) {
        int col = k * THREADS + threadIdx.x;
        if (col < cols) y[col] = kept[k] / sum;
    }
}

// The reference for one row, which sums in double.
void softmaxOnHost(const float *x, float *y, int cols) {
    const double largest = *std::max_element(x, x + cols);
    double sum = 0.0;
    for (int col = 0; col < cols; col++) {
        y[col] = std::exp(x[col] - largest);
        sum += y[col];
    }
    for (int col = 0; col < cols; col++) y[col] /= sum;
}

int main(int argc, char **argv) {
    printDevice();
    const int rows = readSize(argc, argv, 1, {"rows", 65536, 12, 1 << 18});
    const int cols = readSize(argc, argv, 2, {"columns", 4096, 4093, THREADS * PER_THREAD});
    std::vector<float> h_in = randomValues<float>(rows * cols, -5.0f, 5.0f);
    const float centres[] = {0.0f, 1000.0f, -1000.0f};
    for (int i = 0; i < rows * cols; i++) h_in[i] += centres[i / cols % 3];
    const DeviceArray<float> d_in(h_in);
    measureCopy(h_in, d_in);

    std::vector<float> expected(rows * cols);
    for (int row = 0; row < rows; row++) softmaxOnHost(&h_in[row * cols], &expected[row * cols], cols);

    // The bytes are the least that a softmax must move, whatever a rung reads again.
    Ladder<float> ladder(std::move(expected), bytesMoved(2.0 * rows * cols * sizeof(float)), relativeError(1e-5));
    const auto rung = [&](const char *name, auto kernel) {
        ladder.rung(name, [&](float *d_out) { kernel<<<rows, THREADS>>>(d_in, d_out, cols); });
    };
    rung("softmaxInThreePasses", softmaxInThreePasses);
    rung("softmaxOnline", softmaxOnline);
    rung("softmaxInRegisters", softmaxInRegisters);
    return 0;
}
