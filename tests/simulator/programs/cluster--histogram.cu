// A cluster of four blocks keeps one histogram, a quarter in each block's shared memory.
#include <cooperative_groups.h>
#include "../sample.h"
namespace cg = cooperative_groups;
constexpr int SHARE = 64, BINS = 4 * SHARE;

__global__ void __cluster_dims__(4, 1, 1) count(const int *values, int n, int *bins) {
    __shared__ int mine[SHARE];
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x < SHARE) mine[threadIdx.x] = 0;
    cluster.sync();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(cluster.map_shared_rank(mine, values[i] / SHARE) + values[i] % SHARE, 1);
    cluster.sync();
    if (threadIdx.x < SHARE) atomicAdd(&bins[cluster.block_rank() * SHARE + threadIdx.x], mine[threadIdx.x]);
}

int main() {
    std::vector<int> values(5000), wanted(BINS);
    for (int &value : values) wanted[value = draw() % BINS]++;
    OnDevice<int> d_values(values), d_bins(BINS);
    count<<<6, 96>>>(d_values.data, 5000, d_bins.data);
    printf("six blocks in clusters of four: %s\n", cudaGetErrorName(cudaGetLastError()));
    count<<<8, 96>>>(d_values.data, 5000, d_bins.data);
    show("bins", d_bins.back());
    printf("wrong: %d\n", d_bins.back() != wanted);
}
