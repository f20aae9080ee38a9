// Multicast, copies and stores into a neighbour's shared memory, and bulk reductions.
// FLAGS -lcuda
#include <cuda.h>
#include "../hopper.h"

__global__ void __cluster_dims__(2) exchange(const __grid_constant__ CUtensorMap rows, const __grid_constant__ CUtensorMap sums,
                                             const int *in, int *out, int *largest) {
    __shared__ __align__(128) int both[2][32], line[32], given[32], stored[32], total[4];
    __shared__ uint64_t full, passed, done;
    const unsigned t = threadIdx.x, rank = blockIdx.x % 2, other = 1 - rank;
    if (t == 0) {
        initBarrier(&full, 1);
        initBarrier(&passed, 1);
        initBarrier(&done, 32);
    }
    if (t < 4) total[t] = 0;
    syncCluster();
    if (t == 0) {
        arriveAndExpect(&full, sizeof both + sizeof line);
        arriveAndExpect(&passed, sizeof given + sizeof stored + 32 * sizeof(int));
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, {0, %2}], [%3], %4;"
                     ::"r"(inShared(both[rank])), "l"(&rows), "r"(blockIdx.x), "r"(inShared(&full)), "h"(short(3)) : "memory");
        if (rank == 1)
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, [%2], %3;"
                         ::"r"(inShared(line)), "l"(in), "r"(inShared(&full)), "h"(short(3)) : "memory");
    }
    waitFor(&full, 0);
    if (t == 0)
        asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 128, [%2];"
                     ::"r"(inBlock(given, other)), "r"(inShared(both[rank])), "r"(inBlock(&passed, other)) : "memory");
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
                 ::"r"(inBlock(&stored[31 - t], other)), "r"(t + rank), "r"(inBlock(&passed, other)) : "memory");
    asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, [%2];"
                 ::"r"(inBlock(&total[t % 4], other)), "r"(t), "r"(inBlock(&passed, other)) : "memory");
    waitFor(&passed, 0);
    out[blockIdx.x * 32 + t] = both[0][t] + 2 * both[1][t] + 3 * line[t] + 5 * given[t] + 7 * stored[t] + total[t % 4];
    if (t == 0) {
        asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {0, 0}], [%1];" ::"l"(&sums), "r"(inShared(given)) : "memory");
        asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.max.s32 [%0], [%1], 128;" ::"l"(largest), "r"(inShared(given)) : "memory");
        awaitStores();
    }
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inBlock(&done, other)) : "memory");
    waitFor(&done, 0);
}

CUtensorMap describe(int *data, cuuint64_t rows) {
    CUtensorMap map;
    cuuint64_t sizes[] = {32, rows}, strides[] = {128};
    cuuint32_t box[] = {32, 1}, steps[] = {1, 1};
    OK(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                              CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    return map;
}

int main() {
    OnDevice<int> d_in(smallValues<int>(128)), d_out(128), d_sums(32), d_largest(32);
    exchange<<<4, 32>>>(describe(d_in.data, 4), describe(d_sums.data, 1), d_in.data, d_out.data, d_largest.data);
    show("out", d_out.back());
    show("sums", d_sums.back());
    show("largest", d_largest.back());
}
