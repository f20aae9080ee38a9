// CUB's block and warp collectives over one union of storage, with a partly filled tile.
#include <cstdio>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
using Load = cub::BlockLoad<int, 64, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Sort = cub::BlockRadixSort<int, 64, 3>;
using Scan = cub::BlockScan<int, 64>;
using Reduce = cub::BlockReduce<int, 64>;
using Store = cub::BlockStore<int, 64, 3, cub::BLOCK_STORE_TRANSPOSE>;
__global__ void process(int *data, int n) {
    __shared__ union {
        Load::TempStorage load; Sort::TempStorage sort; Scan::TempStorage scan;
        Reduce::TempStorage reduce; Store::TempStorage store;
    } s;
    __shared__ cub::WarpReduce<int, 8>::TempStorage warps[8];
    int v[3], total, partial;
    Load(s.load).Load(data, v, n, 999);
    __syncthreads();
    Sort(s.sort).Sort(v);
    __syncthreads();
    if (threadIdx.x < 41) partial = v[1];
    int sum = Reduce(s.reduce).Sum(partial, 41);
    int group = cub::WarpReduce<int, 8>(warps[threadIdx.x / 8]).Sum(v[0]);
    __syncthreads();
    Scan(s.scan).ExclusiveSum(v, v, total);
    __syncthreads();
    Store(s.store).Store(data, v, n);
    if (threadIdx.x == 0) printf("%d %d %d\n", sum, group, total);
}
int main() {
    int h[170], *d;
    for (int i = 0; i < 170; i++) h[i] = i * 89 % 211 - 60;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    process<<<1, 64>>>(d, 170);
    cudaDeviceSynchronize();
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 170; i += 13) printf("%d\n", h[i]);
    cudaFree(d);
}
