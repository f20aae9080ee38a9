// Fails with wrong-result: in a row of very negative scores, every exponential becomes 0.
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

__global__ void softmax(const float *in, float *out, int cols) {
    const float *x = in + size_t(blockIdx.x) * cols;
    float *y = out + size_t(blockIdx.x) * cols;

    // At every step, mySum is the sum of exp(score - myLargest) over the scores so far.
    float myLargest = 0.0f;
    float mySum = 0.0f;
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

// Both matrices are rows by cols, in row-major order. rows is at least 1, and cols is 1 to 8192.
void softmaxRows(const float *d_in, float *d_out, int rows, int cols) {
    softmax<<<rows, THREADS>>>(d_in, d_out, cols);
    CHECK_LAUNCH();
}

int main() {
    const int rows = 2, cols = 3;
    const size_t bytes = rows * cols * sizeof(float);
    const std::vector<float> h_in = {1, 2, 3, 1000, 1000, 999};
    std::vector<float> h_out(rows * cols);

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    softmaxRows(d_in, d_out, rows, cols);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));

    for (int row = 0; row < rows; row++) {
        const float *y = &h_out[row * cols];
        printf("row %d: %.4f %.4f %.4f\n", row, y[0], y[1], y[2]);
    }
    return 0;
}

// Earns 7 of 10.
