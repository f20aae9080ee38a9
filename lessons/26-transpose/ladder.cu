// Lesson 26's ladder: a square transpose, against a plain copy. The side must be a multiple of 64.
// On a GPU: nvcc -O3 -arch=native -Icommon lessons/26-transpose/ladder.cu && ./a.out [SIDE]
#include <vector>

#include "ladder.h"

// The lesson's padded tile, in any multiple of 32. The block has 32 x TILE / 4 threads.
template <int TILE>
__device__ void moveTile(const float *in, float *out, int n, int left, int top) {
    __shared__ float tile[TILE][TILE + 1];
    for (int k = 0; k < TILE; k += TILE / 4) {
        for (int j = 0; j < TILE; j += 32) {
            int row = threadIdx.y + k, col = threadIdx.x + j;
            tile[row][col] = in[(top + row) * n + left + col];
        }
    }
    __syncthreads();
    for (int k = 0; k < TILE; k += TILE / 4) {
        for (int j = 0; j < TILE; j += 32) {
            int row = threadIdx.y + k, col = threadIdx.x + j;
            out[(left + row) * n + top + col] = tile[col][row];
        }
    }
}

// Consecutive blocks go across the input, and so down the output.
template <int TILE>
__global__ void transposeAcross(const float *in, float *out, int n) {
    moveTile<TILE>(in, out, n, blockIdx.x * TILE, blockIdx.y * TILE);
}

// Consecutive blocks go down the input, and so across the output.
template <int TILE>
__global__ void transposeDown(const float *in, float *out, int n) {
    moveTile<TILE>(in, out, n, blockIdx.y * TILE, blockIdx.x * TILE);
}

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"rows", 16384, 192, 32768, 64});
    const std::vector<float> h_in = randomValues<float>(n * n, -1.0f, 1.0f);
    const DeviceArray<float> d_in(h_in);
    measureCopy(h_in, d_in);

    std::vector<float> expected(n * n);
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) expected[x * n + y] = h_in[y * n + x];
    }

    Ladder<float> ladder(std::move(expected), bytesMoved(2.0 * n * n * sizeof(float)));
    const auto rung = [&](const char *name, auto kernel, int tile) {
        ladder.rung(name, [&](float *d_out) {
            const dim3 blocks(n / tile, n / tile), threads(32, tile / 4);
            kernel<<<blocks, threads>>>(d_in, d_out, n);
        });
    };
    rung("transposeAcross<32>", transposeAcross<32>, 32);
    rung("transposeAcross<64>", transposeAcross<64>, 64);
    rung("transposeDown<64>", transposeDown<64>, 64);
    return 0;
}
