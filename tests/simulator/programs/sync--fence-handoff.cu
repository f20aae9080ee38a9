// A hand-made grid barrier, and a tree summed bottom-up by whichever child arrives second.
#include <cstdio>
constexpr int BLOCKS = 4, THREADS = 32, LEAVES = BLOCKS * THREADS;
__device__ volatile unsigned arrived;
__device__ int ring[2][LEAVES], tree[2 * LEAVES], visits[LEAVES];
__device__ void gridBarrier(unsigned goal) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd((unsigned *)&arrived, 1);
        while (arrived < goal) {}
        __threadfence();
    }
    __syncthreads();
}
__global__ void rotate() {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    int v = i;
    for (int round = 0; round < 4; round++) {
        ring[round & 1][i] = v;
        gridBarrier((round + 1) * BLOCKS);
        v += ring[round & 1][(i + 45) % LEAVES] % 13;
    }
    tree[LEAVES + i] = v;
    for (int node = (LEAVES + i) / 2; node; node /= 2) {
        __threadfence();
        if (atomicAdd(&visits[node], 1) == 0) return;
        __threadfence();
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
}
int main() {
    int h[8];
    void *address;
    rotate<<<BLOCKS, THREADS>>>();
    cudaGetSymbolAddress(&address, tree);
    cudaMemcpy(h, (int *)address + 1, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) printf("%d\n", v);
    return 0;
}
