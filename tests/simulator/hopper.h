// Short names for the PTX of mbarriers, bulk copies and wgmma, which several samples use.
#pragma once
#include "sample.h"

__device__ inline unsigned inShared(const void* pointer) {
    return unsigned(__cvta_generic_to_shared(pointer));
}

// The same place in another block of the cluster.
__device__ inline unsigned inBlock(const void* pointer, unsigned rank) {
    unsigned mapped;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(mapped) : "r"(inShared(pointer)), "r"(rank));
    return mapped;
}

__device__ inline void syncCluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void proxyFence() {
    asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ inline void initBarrier(uint64_t* barrier, unsigned arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(inShared(barrier)), "r"(arrivals) : "memory");
    proxyFence();
}

__device__ inline void arrive(uint64_t* barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(inShared(barrier)) : "memory");
}

__device__ inline void arriveAndExpect(uint64_t* barrier, unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(inShared(barrier)), "r"(bytes) : "memory");
}

// It gives up in the end, so that no sample can hang a real GPU.
__device__ inline void waitFor(uint64_t* barrier, int parity) {
    for (int tries = 0; tries < 5000; tries++) {
        unsigned done;
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(inShared(barrier)), "r"(parity)
                     : "memory");
        if (done) return;
    }
    __trap();
}

__device__ inline void loadBulk(void* to, const void* from, unsigned bytes, uint64_t* barrier) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(inShared(to)),
        "l"(from), "r"(bytes), "r"(inShared(barrier))
        : "memory");
}

__device__ inline void storeBulk(void* to, const void* from, unsigned bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(inShared(from)),
                 "r"(bytes)
                 : "memory");
}

__device__ inline void awaitStores() {
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

__device__ inline void loadTile(void* to, const void* map, int x, int y, uint64_t* barrier) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
            inShared(to)),
        "l"(map), "r"(x), "r"(y), "r"(inShared(barrier))
        : "memory");
}

// Multiplies a tile of 64 x 16 halves by its own first eight rows, as one group.
__device__ inline void startProduct(float (&d)[4], const void* tile) {
    const uint64_t where = (inShared(tile) & 0x3ffff) >> 4 | 8ULL << 16 | 16ULL << 32;
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "l"(where)
                 : "memory");
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Pending>
__device__ void awaitProducts() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}
