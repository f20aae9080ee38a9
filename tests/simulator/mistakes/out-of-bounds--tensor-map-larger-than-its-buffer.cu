// The map has its two sizes the wrong way round, so it promises rows that the buffer lacks.
// FLAGS -lcuda
// SAYS tensor map
#include <cuda.h>
#include "../hopper.h"

__global__ void run(const __grid_constant__ CUtensorMap map, int *out) {
    __shared__ __align__(128) int tile[16][16];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) {
        initBarrier(&full, 1);
        arriveAndExpect(&full, sizeof tile);
        loadTile(tile, &map, 0, 0, &full); // FAULT
    }
    __syncthreads();
    waitFor(&full, 0);
    out[threadIdx.x] = tile[threadIdx.x / 16][threadIdx.x % 16];
}

int main() {
    OnDevice<int> d_in(smallValues<int>(8 * 32)), d_out(256);
#ifdef FIXED
    cuuint64_t sizes[] = {32, 8};
#else
    cuuint64_t sizes[] = {8, 32};
#endif
    cuuint64_t strides[] = {32 * sizeof(int)};
    cuuint32_t box[] = {16, 16}, steps[] = {1, 1};
    CUtensorMap map;
    OK(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, d_in.data, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                              CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    run<<<1, 256>>>(map, d_out.data);
    show("out", d_out.back());
}
