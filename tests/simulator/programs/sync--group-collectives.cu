// Cooperative groups: memcpy_async, scans, partitions by label and a tile of two warps.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <numeric>
namespace cg = cooperative_groups;
struct Range { int lo, hi; };
__global__ void collect(const int *in, int *out) {
    __shared__ cg::block_tile_memory<128> scratch;
    __shared__ alignas(16) int s[128];
    auto block = cg::this_thread_block(scratch);
    cg::memcpy_async(block, s, in, sizeof s);
    cg::wait(block);
    const int t = block.thread_rank(), v = s[127 - t] * 7 % 23;
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    auto wide = cg::tiled_partition<64>(block);
    int *o = out + t * 6;
    o[0] = cg::inclusive_scan(warp, v);
    o[1] = cg::exclusive_scan(eight, v);
    o[2] = cg::reduce(wide, v, cg::plus<int>());
    o[3] = cg::inclusive_scan(cg::labeled_partition(warp, v % 3), v);
    o[4] = cg::reduce(cg::binary_partition(warp, v > 9), v, cg::bit_xor<int>());
    Range r = cg::reduce(eight, Range{v, v}, [](Range a, Range b) { return Range{min(a.lo, b.lo), max(a.hi, b.hi)}; });
    o[5] = r.hi * 100 + r.lo;
}
int main() {
    int h[128 * 6], *in, *out;
    std::iota(h, h + 128, 1);
    cudaMalloc(&in, 512);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, 512, cudaMemcpyHostToDevice);
    collect<<<1, 128>>>(in, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int t = 0; t < 128; t += 9, puts(""))
        for (int k = 0; k < 6; k++) printf("%6d", h[t * 6 + k]);
    cudaFree(in);
    cudaFree(out);
}
