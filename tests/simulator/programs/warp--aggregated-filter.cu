// Warp-aggregated atomics, matching by key, and shuffles under a ballot's mask.
#include <algorithm>
#include <cstdio>
__device__ int kept, bins[5], sum, uniform, list[150];
__device__ int aggregatedIncrement(int *counter) {
    unsigned active = __activemask(), lane = threadIdx.x & 31;
    int leader = __ffs(active) - 1, base;
    if (lane == leader) base = atomicAdd(counter, __popc(active));
    return __shfl_sync(active, base, leader) + __popc(active & ((1u << lane) - 1));
}
__global__ void filter(int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i & 31;
    unsigned mask = __ballot_sync(0xffffffff, i < n);
    if (i >= n) return;
    int v = i * 37 % 101, same;
    if (v % 3 == 0) list[aggregatedIncrement(&kept)] = v;
    unsigned peers = __match_any_sync(mask, (long long)(v % 5) << 40);
    if (lane == __ffs(peers) - 1) atomicAdd(&bins[v % 5], __popc(peers));
    __match_all_sync(mask, i / 48, &same);
    for (int d = 16; d; d >>= 1) {
        int other = __shfl_down_sync(mask, v, d);
        if (lane + d < __popc(mask)) v += other;
    }
    if (lane == 0) {
        atomicAdd(&sum, v);
        atomicAdd(&uniform, same != 0);
    }
}
#define FETCH(to, from) cudaMemcpyFromSymbol(&to, from, sizeof to)
int main() {
    int n, s, u, b[5], l[150];
    filter<<<3, 64>>>(150);
    FETCH(n, kept);
    FETCH(s, sum);
    FETCH(u, uniform);
    FETCH(b, bins);
    FETCH(l, list);
    std::sort(l, l + n);
    for (int i = 0; i < n; i++) printf("%d ", l[i]);
    printf("\n%d %d | %d %d %d %d %d\n", s, u, b[0], b[1], b[2], b[3], b[4]);
}
