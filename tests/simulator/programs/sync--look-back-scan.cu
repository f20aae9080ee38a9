// A single-pass scan with decoupled look-back, published by release stores and read by acquire loads.
#include <cstdio>
#include <cuda/atomic>
constexpr int B = 64, TILES = 12;
struct Tile { cuda::atomic<int, cuda::thread_scope_device> state; int aggregate, inclusive; };
__device__ unsigned ticket;
__global__ void scan(Tile *tiles, int *out) {
    __shared__ int s[2][B], id, before;
    const int t = threadIdx.x;
    if (t == 0) id = atomicAdd(&ticket, 1);
    __syncthreads();
    int p = 0;
    s[0][t] = (id * B + t) % 11;
    for (int d = 1; d < B; d *= 2, p ^= 1) {
        __syncthreads();
        s[p ^ 1][t] = s[p][t] + (t >= d ? s[p][t - d] : 0);
    }
    if (t == B - 1) {
        tiles[id].aggregate = s[p][t];
        tiles[id].state.store(1, cuda::memory_order_release);
        int sum = 0;
        for (int k = id - 1, state; k >= 0; k--) {
            while (!(state = tiles[k].state.load(cuda::memory_order_acquire))) {}
            sum += state == 2 ? tiles[k].inclusive : tiles[k].aggregate;
            if (state == 2) break;
        }
        tiles[id].inclusive = sum + s[p][t];
        tiles[id].state.store(2, cuda::memory_order_release);
        before = sum;
    }
    __syncthreads();
    out[id * B + t] = before + s[p][t];
}
int main() {
    Tile *tiles;
    int *d, h[B * TILES];
    cudaMalloc(&tiles, TILES * sizeof(Tile));
    cudaMemset(tiles, 0, TILES * sizeof(Tile));
    cudaMalloc(&d, sizeof h);
    scan<<<TILES, B>>>(tiles, d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < B * TILES; i += 59) printf("%d %d\n", i, h[i]);
    cudaFree(tiles);
    cudaFree(d);
}
