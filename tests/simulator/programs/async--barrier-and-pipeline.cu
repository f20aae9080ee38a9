// The library's ways to copy: cuda::barrier, cuda::pipeline for a thread, a block and two roles, and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include "../sample.h"
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
constexpr int THREADS = 64, STEPS = 5;

__global__ void byBarrier(const int *in, int *out) {
    __shared__ __align__(16) int tile[THREADS];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    const auto block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (int step = 0; step < STEPS; step++) {
        if (step % 2 == 0) cuda::memcpy_async(block, tile, in + step * THREADS, cuda::aligned_size_t<16>(sizeof tile), barrier);
        else cuda::memcpy_async(&tile[threadIdx.x], &in[step * THREADS + threadIdx.x], sizeof(int), barrier);
        barrier.arrive_and_wait();
        out[threadIdx.x] += (step + 1) * tile[THREADS - 1 - threadIdx.x];
        barrier.wait(barrier.arrive());
    }
}

__global__ void byThread(const int *in, int *out) {
    __shared__ int tiles[2][THREADS];
    auto pipe = cuda::make_pipeline();
    for (int step = 0, fetched = 0; step < STEPS; step++) {
        for (; fetched < STEPS && fetched < step + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % 2][threadIdx.x], &in[fetched * THREADS + THREADS - 1 - threadIdx.x], sizeof(int), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        out[threadIdx.x] += (step + 1) * tiles[step % 2][threadIdx.x];
        pipe.consumer_release();
    }
}

__global__ void byBlock(const int *in, int *out) {
    __shared__ int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    for (int step = 0, fetched = 0; step < STEPS; step++) {
        for (; fetched < STEPS && fetched < step + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * THREADS, sizeof tiles[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        out[threadIdx.x] += (step + 1) * tiles[step % 2][THREADS - 1 - threadIdx.x];
        pipe.consumer_release();
    }
}

__global__ void byRoles(const int *in, int *out) {
    __shared__ int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const int t = threadIdx.x % THREADS;
    const bool produces = threadIdx.x >= THREADS;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    for (int step = 0; step < STEPS; step++) {
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[step % 2][t], &in[step * THREADS + t], sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            out[t] += (step + 1) * tiles[step % 2][THREADS - 1 - t];
            pipe.consumer_release();
        }
    }
}

__global__ void byGroup(const int *in, int *out) {
    __shared__ int tile[THREADS];
    const auto block = cg::this_thread_block();
    for (int step = 0; step < STEPS; step++) {
        cg::memcpy_async(block, tile, in + step * THREADS, sizeof tile);
        cg::wait(block);
        out[threadIdx.x] += (step + 1) * tile[THREADS - 1 - threadIdx.x];
        block.sync();
    }
}

int main() {
    OnDevice<int> d_in(smallValues<int>(STEPS * THREADS));
    for (auto kernel : {byBarrier, byThread, byBlock, byRoles, byGroup}) {
        OnDevice<int> d_out(THREADS);
        kernel<<<1, kernel == byRoles ? 2 * THREADS : THREADS>>>(d_in.data, d_out.data);
        show("sums", d_out.back());
    }
}
