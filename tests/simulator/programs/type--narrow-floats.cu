// bfloat16, fp8 and their atomics as the headers give them, and reductions by one instruction.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include "../sample.h"
namespace cg = cooperative_groups;

__global__ void narrow(const float *in, float *out, __nv_bfloat162 *total, float4 *four) {
    const int t = threadIdx.x;
    const __nv_bfloat162 a = __floats2bfloat162_rn(in[t] / 7, in[t + 1] * 100.3f), b = __float2bfloat162_rn(in[t + 2] / 3);
    const float2 mixed = __bfloat1622float2(__hfma2_relu(a, b, __hmax2_nan(a - b, -b)));
    const float4 small = __nv_fp8x4_e4m3(make_float4(mixed.x, mixed.y, in[t] * 200, in[t] / 300)).operator float4();
    const auto block = cg::this_thread_block();
    const int sum = cg::reduce(cg::tiled_partition<64>(block), int(in[t]), cg::plus<int>());
    out[t] = small.x + small.y + small.z + small.w + float(__nv_fp8_e5m2(mixed.y)) + sum;
    if (t % 3 == 0) out[t] += __reduce_max_sync(t < 32 ? 0x49249249 : t < 64 ? 0x92492492 : t < 96 ? 0x24924924 : 0x49249249, t);
    atomicAdd(total, __floats2bfloat162_rn(in[t], 1));
    atomicAdd(four, make_float4(in[t], 1, 2, t));
}

int main() {
    OnDevice<float> d_in(smallValues<float>(130)), d_out(128), d_four(4);
    OnDevice<__nv_bfloat16> d_total(2);
    narrow<<<1, 128>>>(d_in.data, d_out.data, (__nv_bfloat162 *)d_total.data, (float4 *)d_four.data);
    show("out", d_out.back());
    show("total", d_total.back());
    show("four", d_four.back());
}
