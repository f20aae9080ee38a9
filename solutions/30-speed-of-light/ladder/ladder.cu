// Lesson 30's ladder: a vector add, against a plain copy.
// On a GPU: nvcc -O3 -arch=native -Icommon solutions/30-speed-of-light/ladder/ladder.cu && ./a.out [ELEMENTS]
#include <vector>

#include "ladder.h"

constexpr int THREADS = 256;

__global__ void addByOne(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

// All three pointers must be multiples of 16.
__global__ void addByFour(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 u = reinterpret_cast<const float4 *>(a)[i];
        float4 v = reinterpret_cast<const float4 *>(b)[i];
        reinterpret_cast<float4 *>(c)[i] = make_float4(u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w);
    }
    if (i < n % 4) {
        int last = n - 1 - i;
        c[last] = a[last] + b[last];
    }
}

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"elements", 1 << 28, 100003});
    const std::vector<float> h_a = randomValues<float>(n, -1.0f, 1.0f), h_b = randomValues<float>(n, -1.0f, 1.0f);
    const DeviceArray<float> d_a(h_a), d_b(h_b);
    measureCopy(h_a, d_a);

    std::vector<float> expected(n);
    for (int i = 0; i < n; i++) expected[i] = h_a[i] + h_b[i];

    Ladder<float> ladder(std::move(expected), bytesMoved(3.0 * n * sizeof(float)));
    ladder.rung("addByOne", [&](float *d_c) { addByOne<<<blocksFor(n, THREADS), THREADS>>>(d_a, d_b, d_c, n); });
    ladder.rung("addByFour", [&](float *d_c) { addByFour<<<blocksFor(n, 4 * THREADS), THREADS>>>(d_a, d_b, d_c, n); });
    return 0;
}
