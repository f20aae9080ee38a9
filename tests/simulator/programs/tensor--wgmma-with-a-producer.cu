// A Hopper matrix product: one warp feeds a ring of swizzled tiles by TMA, and a warpgroup multiplies them with wgmma.
// FLAGS -lcuda
#include <cuda.h>
#include <cuda_bf16.h>
#include "../sample.h"
using bf16 = __nv_bfloat16;
constexpr int M = 128, N = 64, K = 320, STAGES = 2;

__device__ unsigned inShared(const void *p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ bool tryWait(uint64_t *barrier, int parity) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(inShared(barrier)), "r"(parity) : "memory");
    return done;
}

__device__ void loadTile(bf16 *to, const CUtensorMap *map, int x, int y, uint64_t *full) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(inShared(to)), "l"(map), "r"(x), "r"(y), "r"(inShared(full)) : "memory");
}

// Rows of 128 bytes, swizzled; 1024 bytes from one group of 8 rows to the next.
__device__ uint64_t descriptor(const bf16 *tile) {
    return (inShared(tile) & 0x3ffff) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}

__global__ void gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float *c) {
    __shared__ __align__(1024) bf16 tileA[STAGES][64 * 64], tileB[STAGES][32 * 64];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    if (threadIdx.x == 0) {
        for (int s = 0; s < STAGES; s++) {
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(inShared(&full[s])) : "memory");
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 128;" ::"r"(inShared(&empty[s])) : "memory");
        }
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
    __syncthreads();
    if (threadIdx.x == 128) {
        for (int step = 0; step < K / 64; step++) {
            int s = step % STAGES;
            while (!tryWait(&empty[s], (step / STAGES + 1) % 2)) {}
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(inShared(&full[s])),
                         "r"(unsigned(sizeof tileA[0] + sizeof tileB[0])) : "memory");
            loadTile(tileA[s], &a, step * 64, blockIdx.y * 64, &full[s]);
            loadTile(tileB[s], &b, step * 64, blockIdx.x * 32, &full[s]);
        }
    } else if (threadIdx.x < 128) {
        float d[16] = {};
        for (int step = 0; step < K / 64; step++) {
            int s = step % STAGES;
            while (!tryWait(&full[s], step / STAGES % 2)) {}
            asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
            for (int k = 0; k < 64; k += 16)
                asm volatile("wgmma.mma_async.sync.aligned.m64n32k16.f32.bf16.bf16 "
                             "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15}, %16, %17, 1, 1, 1, 0, 0;"
                             : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]),
                               "+f"(d[7]), "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), "+f"(d[12]), "+f"(d[13]),
                               "+f"(d[14]), "+f"(d[15])
                             : "l"(descriptor(tileA[s] + k)), "l"(descriptor(tileB[s] + k)));
            asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
            asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
            asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(inShared(&empty[s])) : "memory");
        }
        int row = blockIdx.y * 64 + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, col = blockIdx.x * 32 + threadIdx.x % 4 * 2;
#pragma unroll
        for (int i = 0; i < 16; i++) c[(row + i / 2 % 2 * 8) * N + col + i / 4 * 8 + i % 2] = d[i];
    }
}

CUtensorMap describe(bf16 *data, cuuint64_t rows, cuuint32_t tileRows) {
    CUtensorMap map;
    cuuint64_t sizes[] = {K, rows}, strides[] = {K * sizeof(bf16)};
    cuuint32_t box[] = {64, tileRows}, steps[] = {1, 1};
    OK(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, data, sizes, strides, box, steps,
                              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                              CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    return map;
}

int main() {
    auto a = smallValues<bf16>(M * K), b = smallValues<bf16>(N * K);
    OnDevice<bf16> d_a(a), d_b(b);
    OnDevice<float> d_c(M * N);
    gemm<<<dim3(N / 32, M / 64), 160>>>(describe(d_a.data, M, 64), describe(d_b.data, N, 32), d_c.data);
    showProduct("c", a, b, d_c.back(), M, N, K, true);
}
