// A block stores into its neighbour before any cluster barrier.
// SAYS started
#include "../hopper.h"

__global__ void __cluster_dims__(2) run(const int *in, int *out) {
    __shared__ int given[32];
#ifdef FIXED
    syncCluster();
#endif
    static_cast<int *>(__cluster_map_shared_rank(given, 1 - blockIdx.x))[threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x]; // FAULT
    syncCluster();
    out[blockIdx.x * 32 + threadIdx.x] = given[threadIdx.x];
}

int main() {
    OnDevice<int> d_in(smallValues<int>(64));
    OnDevice<int> d_out(256);
    run<<<2, 32>>>(d_in.data, d_out.data);
    show("out", d_out.back());
}
