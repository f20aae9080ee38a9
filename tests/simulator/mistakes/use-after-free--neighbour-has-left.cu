// A block may finish while its neighbour still reads its shared memory.
#include <cooperative_groups.h>
#include "../sample.h"
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2, 1, 1) swapHalves(const int *in, int *out) {
    __shared__ int mine[64];
    auto cluster = cg::this_cluster();
    mine[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
    cluster.sync();
    out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(mine, 1 - cluster.block_rank())[threadIdx.x]; // FAULT
#ifdef FIXED
    cluster.sync();
#endif
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128)), d_out(128);
    swapHalves<<<2, 64>>>(d_in.data, d_out.data);
    show("swapped", d_out.back());
}
