// __syncthreads() does not reach the neighbour.
// SAYS cluster.sync
#include "../hopper.h"

__global__ void __cluster_dims__(2) run(const int *in, int *out) {
    __shared__ int mine[32];
    syncCluster();
    mine[threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x]; // FAULT
#ifdef FIXED
    syncCluster();
#else
    __syncthreads();
#endif
    out[blockIdx.x * 32 + threadIdx.x] = static_cast<int *>(__cluster_map_shared_rank(mine, 1 - blockIdx.x))[threadIdx.x];
    syncCluster();
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64));
    OnDevice<int> d_out(256);
    run<<<2, 32>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
