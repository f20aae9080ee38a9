// Lesson 31: the softmax of each row of a matrix, with a block for each row.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;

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
#ifdef NO_SHIFT
    largest = 0.0f; // Wrong on purpose.
#endif

    float sum = 0.0f;
    for (int col = threadIdx.x; col < cols; col += THREADS) {
        sum += expf(x[col] - largest);
    }
    sum = blockReduce(sum, Sum());

    for (int col = threadIdx.x; col < cols; col += THREADS) {
        y[col] = expf(x[col] - largest) / sum;
    }
}

// The reference for one row: plain loops, in double.
std::vector<double> softmaxOnHost(const float *x, int cols) {
    const double largest = *std::max_element(x, x + cols);
    std::vector<double> y(cols);
    double sum = 0.0;
    for (int col = 0; col < cols; col++) {
        y[col] = std::exp(x[col] - largest);
        sum += y[col];
    }
    for (double &value : y) {
        value /= sum;
    }
    return y;
}

int main() {
    const int rows = 96, cols = 1024;
    const size_t bytes = rows * cols * sizeof(float);
    const float centres[] = {0.0f, 1000.0f, -1000.0f};
    std::vector<float> h_in(rows * cols), h_out(rows * cols);
    for (int i = 0; i < rows * cols; i++) {
        h_in[i] = centres[i / cols % 3] + (i * 37 % 101 - 50) * 0.1f;
    }

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    softmaxInThreePasses<<<rows, THREADS>>>(d_in, d_out, cols);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    int errors[3] = {};
    for (int row = 0; row < rows; row++) {
        const std::vector<double> expected = softmaxOnHost(&h_in[row * cols], cols);
        for (int col = 0; col < cols; col++) {
            // Ask "is it close?", never "is it far?": a NaN answers no to both.
            const bool close = std::fabs(h_out[row * cols + col] - expected[col]) <= 1e-4 * expected[col];
            if (!close) {
                errors[row % 3]++;
            }
        }
    }
    printf("%d rows of %d\n", rows, cols);
    for (int k = 0; k < 3; k++) {
        printf("scores near %5.0f: %d errors\n", centres[k], errors[k]);
    }
    return 0;
}
