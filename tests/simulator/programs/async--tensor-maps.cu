// Tensor copies of every rank and swizzle, over every edge, with steps between elements and with NaN as the filler.
// FLAGS -lcuda
#include <cuda.h>
#include "../hopper.h"
constexpr int TILE = 2048, WORDS = 16384;
struct Corner { int at[5]; };

#define AT "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), "r"(c.at[4])
#define COPY(rank, coordinates) \
    if (dimensions == rank && loads) \
        asm volatile("cp.async.bulk.tensor." #rank "d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%5], [%6, " coordinates "], [%7];" \
                     ::AT, "r"(inShared(tile)), "l"(map), "r"(inShared(full)) : "memory"); \
    if (dimensions == rank && !loads) \
        asm volatile("cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group [%6, " coordinates "], [%5];" \
                     ::AT, "r"(inShared(tile)), "l"(map) : "memory");

__device__ void copy(bool loads, int dimensions, unsigned *tile, const CUtensorMap *map, Corner c, uint64_t *full) {
    COPY(1, "{%0}") COPY(2, "{%0,%1}") COPY(3, "{%0,%1,%2}") COPY(4, "{%0,%1,%2,%3}") COPY(5, "{%0,%1,%2,%3,%4}")
}

__global__ void through(const __grid_constant__ CUtensorMap in, const CUtensorMap *out, int rank, Corner from, Corner to,
                        int bytes, int shift, unsigned *seen) {
    __shared__ __align__(1024) unsigned tile[TILE];
    __shared__ uint64_t full;
    for (int i = threadIdx.x; i < TILE; i += blockDim.x) tile[i] = 7;
    if (threadIdx.x == 0) initBarrier(&full, 1);
    proxyFence();
    __syncthreads();
    if (threadIdx.x == 0) {
        arriveAndExpect(&full, bytes);
        copy(true, rank, tile + shift / 4, &in, from, &full);
    }
    waitFor(&full, 0);
    for (int i = threadIdx.x; i < TILE; i += blockDim.x) seen[i] = tile[i];
    if (threadIdx.x == 0) {
        copy(false, rank, tile + shift / 4, out, to, nullptr);
        awaitStores();
    }
}

struct Case {
    const char *name;
    CUtensorMapDataType type;
    unsigned size, rank;
    cuuint32_t box[5];
    Corner from;
    int swizzle = 0, shift = 0, fillsWithNan = 0;
    cuuint32_t steps[5] = {1, 1, 1, 1, 1};
};

void run(const Case &c) {
    std::vector<unsigned> values(WORDS);
    for (unsigned &value : values) value = draw() * 251u;
    OnDevice<unsigned> d_in(values), d_out(WORDS), d_seen(TILE);
    cuuint64_t sizes[] = {176 / c.size, 9, 3, 3, 2}, strides[] = {192, 1920, 5760, 17280};
    CUtensorMap maps[2];
    for (int i = 0; i < 2; i++)
        OK(cuTensorMapEncodeTiled(&maps[i], c.type, c.rank, i == 0 ? d_in.data : d_out.data, sizes, strides, c.box, c.steps,
                                  CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(c.swizzle), CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                  CUtensorMapFloatOOBfill(c.fillsWithNan)));
    OnDevice<CUtensorMap> d_map(std::vector<CUtensorMap>{maps[1]});
    int bytes = c.size;
    for (unsigned i = 0; i < c.rank; i++) bytes *= (c.box[i] + c.steps[i] - 1) / c.steps[i];
    through<<<1, 64>>>(maps[0], d_map.data, c.rank, c.from, {int(160 / c.size), 5, 2, 1, 1}, bytes, c.shift, d_seen.data);
    printf("%s\n", c.name);
    const auto seen = d_seen.back();
    printf("  first word %08x\n", seen[c.shift / 4]);
    show("  tile", seen);
    show("  stored", d_out.back());
}

int main() {
    run({"a line", CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, 1, {64}, {-16}});
    run({"three dimensions", CU_TENSOR_MAP_DATA_TYPE_UINT16, 2, 3, {16, 5, 2}, {80, 6, -1}});
    run({"four", CU_TENSOR_MAP_DATA_TYPE_INT32, 4, 4, {8, 3, 2, 2}, {4, -1, 1, 2}});
    run({"five", CU_TENSOR_MAP_DATA_TYPE_INT64, 8, 5, {4, 2, 2, 2, 2}, {2, 1, 1, 1, 0}});
    for (int swizzle = 1; swizzle <= 3; swizzle++) {
        run({"swizzled", CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 2, {8u << swizzle, 16}, {40, -2}, swizzle});
        run({"swizzled, off its pattern", CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 2, {8u << swizzle, 16}, {8, 1}, swizzle, 384});
    }
    run({"NaN for half", CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 2, {16, 4}, {-8, 0}, 0, 0, 1});
    run({"NaN for bfloat16", CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, 2, {16, 4}, {-8, 0}, 0, 0, 1});
    run({"NaN for float", CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, 2, {16, 4}, {-8, 0}, 0, 0, 1});
    run({"NaN for double", CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8, 2, {16, 4}, {-8, 0}, 0, 0, 1});
    run({"tf32", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4, 2, {32, 8}, {0, 0}});
    run({"float without subnormals", CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, 4, 3, {40, 8, 3}, {0, 0}});
    run({"every third row", CU_TENSOR_MAP_DATA_TYPE_INT32, 4, 2, {8, 8}, {4, 1}, 0, 0, 0, {1, 3}});
    run({"narrower than its swizzle", CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 2, {32, 8}, {8, 1}, 3});
}
