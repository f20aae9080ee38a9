// Measures a GPU's roofline: the same bytes move each time, with more and more arithmetic on them.
// It needs a GPU with 2 GiB free: nvcc -O2 -arch=native -Icommon lessons/30-speed-of-light/roofline.cu
#include <cstdio>

#include "check.h"
#include "milliseconds.h"

constexpr int GROUPS = 1 << 26; // of four floats: 1 GiB, and a whole number of blocks

template <int STEPS>
__global__ void multiplyAdd(const float4 *in, float4 *out, float a) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 v = in[i];
#pragma unroll 64
    for (int step = 0; step < STEPS; step++) {
        v = make_float4(a * v.x + 1, a * v.y + 1, a * v.z + 1, a * v.w + 1);
    }
    out[i] = v;
}

template <int STEPS>
void measure(const float4 *d_in, float4 *d_out) {
    const float ms = milliseconds([&] {
        multiplyAdd<STEPS><<<GROUPS / 256, 256>>>(d_in, d_out, 0.5f);
        CHECK_LAUNCH();
    });
    const double flops = 8.0 * STEPS * GROUPS, bytes = 32.0 * GROUPS;
    printf("%6.2f FLOP/byte  %6.3f ms  %5.2f TFLOP/s\n", flops / bytes, ms, flops / ms / 1e9);
}

int main() {
    float4 *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, GROUPS * sizeof(float4)));
    CHECK(cudaMalloc(&d_out, GROUPS * sizeof(float4)));
    CHECK(cudaMemset(d_in, 0, GROUPS * sizeof(float4)));
    measure<1>(d_in, d_out);
    measure<4>(d_in, d_out);
    measure<16>(d_in, d_out);
    measure<64>(d_in, d_out);
    measure<256>(d_in, d_out);
    measure<1024>(d_in, d_out);
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return 0;
}
