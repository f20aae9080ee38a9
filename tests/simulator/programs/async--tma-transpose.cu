// Tiles in and out by the tensor memory accelerator. Tiles hang over the edges: loads give zeros, stores are clipped.
// FLAGS -lcuda
#include <cuda.h>
#include "../sample.h"
constexpr int ROWS = 52, COLS = 72, TILE = 32;

__device__ unsigned inShared(const void *p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ bool tryWait(uint64_t *barrier, int parity) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(inShared(barrier)), "r"(parity) : "memory");
    return done;
}

__global__ void transpose(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
    __shared__ __align__(128) float tile[TILE][TILE], turned[TILE][TILE];
    __shared__ uint64_t full;
    int x = blockIdx.x * TILE, y = blockIdx.y * TILE;
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(inShared(&full)) : "memory");
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(inShared(&full)),
                     "r"(unsigned(sizeof tile)) : "memory");
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                     ::"r"(inShared(tile)), "l"(&in), "r"(x), "r"(y), "r"(inShared(&full)) : "memory");
    }
    while (!tryWait(&full, 0)) {}
    for (int i = threadIdx.x; i < TILE * TILE; i += blockDim.x) turned[i % TILE][i / TILE] = tile[i / TILE][i % TILE];
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                     ::"l"(&out), "r"(y), "r"(x), "r"(inShared(turned)) : "memory");
        asm volatile("cp.async.bulk.commit_group;");
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    }
}

CUresult describe(CUtensorMap &map, float *data, cuuint64_t rows, cuuint64_t cols) {
    cuuint64_t sizes[] = {cols, rows}, strides[] = {cols * sizeof(float)};
    cuuint32_t box[] = {TILE, TILE}, steps[] = {1, 1};
    return cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, data, sizes, strides, box, steps,
                                  CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                                  CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

int main() {
    auto values = smallValues<float>(ROWS * COLS);
    OnDevice<float> d_in(values), d_out(ROWS * COLS);
    CUtensorMap in, out;
    printf("rows of 71 floats: status %d\n", describe(in, d_in.data, ROWS, 71));
    OK(describe(in, d_in.data, ROWS, COLS));
    OK(describe(out, d_out.data, COLS, ROWS));
    transpose<<<dim3(3, 2), 128>>>(in, out);
    auto turned = d_out.back();
    int wrong = 0;
    for (int i = 0; i < ROWS * COLS; i++) wrong += turned[i % COLS * ROWS + i / COLS] != values[i];
    show("turned", turned);
    printf("wrong: %d\n", wrong);
}
