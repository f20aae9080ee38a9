// libcu++'s split barrier, its memcpy_async, a two-stage pipeline and a semaphore.
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#pragma nv_diag_suppress static_var_with_dynamic_init
__device__ cuda::binary_semaphore<cuda::thread_scope_device> gate(1);
__device__ int total;
__global__ void stages(const int *in) {
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int s[2][64];
    auto block = cooperative_groups::this_thread_block();
    const int t = threadIdx.x;
    if (t == 0) init(&bar, block.size());
    block.sync();
    cuda::memcpy_async(block, s[0], in, sizeof s[0], bar);
    bar.arrive_and_wait();
    int sum = s[0][63 - t];
    auto token = bar.arrive();
    sum *= t;
    bar.wait(std::move(token));
    auto pipe = cuda::make_pipeline(block, &state);
    for (int done = 0, fetched = 0; done < 4; done++) {
        for (; fetched < 4 && fetched < done + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, s[fetched % 2], in + 64 * fetched, sizeof s[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        sum += s[done % 2][(t + 33) % 64];
        pipe.consumer_release();
    }
    if (t % 20 == 0) {
        gate.acquire();
        total += sum;
        gate.release();
    }
}
int main() {
    int h[256], *d;
    for (int i = 0; i < 256; i++) h[i] = i * 5 % 31;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    stages<<<2, 64>>>(d);
    cudaMemcpyFromSymbol(h, total, sizeof(int));
    printf("%d\n", h[0]);
    cudaFree(d);
}
