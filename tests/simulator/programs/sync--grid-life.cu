// Life on a torus in one cooperative launch, with grid.sync between generations and coalesced counting.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
namespace cg = cooperative_groups;
constexpr int N = 16, STEPS = 6;
__global__ void life(bool *a, bool *b, int *alive) {
    cg::grid_group grid = cg::this_grid();
    const int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    a[y * N + x] = (x * x + 3 * y + x * y) % 5 < 2;
    if (grid.thread_rank() < STEPS) alive[grid.thread_rank()] = 0;
    for (int step = 0; step < STEPS; step++) {
        grid.sync();
        int n = 0;
        for (int k = 0; k < 9; k++)
            if (k != 4) n += a[(y + k / 3 + N - 1) % N * N + (x + k % 3 + N - 1) % N];
        if ((b[y * N + x] = n == 3 || (n == 2 && a[y * N + x]))) {
            cg::coalesced_group g = cg::coalesced_threads();
            int sum = cg::reduce(g, 1, cg::plus<int>());
            if (g.thread_rank() == 0) atomicAdd(alive + step, sum);
        }
        bool *swap = a;
        a = b;
        b = swap;
    }
}
int main() {
    bool *a, *b;
    int *alive, h[STEPS];
    cudaMalloc(&a, N * N);
    cudaMalloc(&b, N * N);
    cudaMalloc(&alive, sizeof h);
    void *args[] = {&a, &b, &alive};
    puts(cudaGetErrorName(cudaLaunchCooperativeKernel((void *)life, dim3(2, 2), dim3(8, 8), args)));
    cudaMemcpy(h, alive, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) printf("%d\n", v);
    cudaFree(a);
    cudaFree(b);
    cudaFree(alive);
}
