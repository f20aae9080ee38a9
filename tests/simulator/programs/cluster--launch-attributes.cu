// Clusters of two dimensions from a launch attribute, what a block can ask about its own, and the launches that are refused.
#include <cooperative_groups.h>
#include "../sample.h"
namespace cg = cooperative_groups;

__global__ void ask(unsigned *out) {
    extern __shared__ unsigned mine[];
    const cg::cluster_group cluster = cg::this_cluster();
    const cg::grid_group grid = cg::this_grid();
    mine[threadIdx.x] = grid.block_rank();
    cluster.barrier_wait(cluster.barrier_arrive());
    unsigned *next = cluster.map_shared_rank(mine, (cluster.block_rank() + 1) % cluster.num_blocks());
    const unsigned answers[] = {cluster.block_rank(), cluster.num_blocks(), cluster.block_index().x, cluster.block_index().y,
        cluster.dim_blocks().y, unsigned(grid.cluster_rank()), grid.dim_clusters().x, __clusterDimIsSpecified(),
        cluster.query_shared_rank(next), next[0], __isShared(next), __isClusterShared(next), __isGlobal(next),
        cluster.map_shared_rank(next, cluster.block_rank()) == mine, grid.cluster_index().y, cluster.query_shared_rank(mine)};
    out[grid.block_rank() * 16 + threadIdx.x] = answers[threadIdx.x];
    cluster.sync();
}

__global__ void __cluster_dims__(2) pairs(unsigned *) {}
__global__ void __cluster_dims__() anySize(unsigned *) {}
__global__ void __launch_bounds__(32, 1, 2) atMostTwo(unsigned *) {}

cudaLaunchConfig_t configFor(dim3 grid, dim3 cluster) {
    static cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    return {grid, dim3(16), 64, nullptr, &attribute, 1};
}

void launch(const char *name, void (*kernel)(unsigned *), dim3 grid, dim3 cluster, unsigned *out) {
    const cudaLaunchConfig_t config = configFor(grid, cluster);
    printf("%s: %s\n", name, cudaGetErrorName(cudaLaunchKernelEx(&config, kernel, out)));
    cudaGetLastError();
}

int main() {
    OnDevice<unsigned> d_out(32 * 16);
    const auto print = [&](int block) {
        const auto all = d_out.back();
        for (int i = 0; i < 16; i++) printf("%u ", all[block * 16 + i]);
        show("all", all);
    };
    ask<<<3, 16, 64>>>(d_out.data);
    print(2);
    launch("2 x 3", ask, dim3(4, 6), dim3(2, 3), d_out.data);
    print(19);
    launch("no divisor", ask, dim3(4, 5), dim3(2, 3), d_out.data);
    launch("sixteen", ask, 32, 16, d_out.data);
    OK(cudaFuncSetAttribute(ask, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    launch("sixteen, allowed", ask, 32, 16, d_out.data);
    print(31);
    launch("thirty-two", ask, 32, 32, d_out.data);
    launch("other than declared", pairs, 4, 4, d_out.data);
    launch("as declared", pairs, 4, 2, d_out.data);
    launch("above its bounds", atMostTwo, 4, 4, d_out.data);
    anySize<<<4, 16>>>(d_out.data);
    printf("no size: %s\n", cudaGetErrorName(cudaGetLastError()));

    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, pairs));
    printf("declared: %d %d %d, must be set %d\n", attributes.requiredClusterWidth, attributes.requiredClusterHeight,
           attributes.requiredClusterDepth, attributes.clusterDimMustBeSet);
    const cudaLaunchConfig_t config = configFor(32, 2);
    int largest, portable, clusters;
    OK(cudaOccupancyMaxPotentialClusterSize(&largest, ask, &config));
    OK(cudaOccupancyMaxPotentialClusterSize(&portable, anySize, &config));
    OK(cudaOccupancyMaxActiveClusters(&clusters, ask, &config));
    printf("largest: %d and %d, and some fit: %d\n", largest, portable, clusters > 0);
}
