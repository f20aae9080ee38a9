// A 4 x 16 shared tile is indexed [x][y] instead of [y][x].
#include <cstdio>
#include <vector>

__global__ void mirror(int *a) {
    __shared__ int tile[4][16];
    int x = threadIdx.x, y = threadIdx.y;
#ifdef FIXED
    tile[y][x] = a[y * 16 + x];
#else
    tile[x][y] = a[y * 16 + x]; // FAULT
#endif
    __syncthreads();
    a[y * 16 + x] = tile[y][15 - x];
}

int main() {
    int *a;
    cudaMalloc(&a, 64 * sizeof(int));
    std::vector<int> h_a(64);
    for (int i = 0; i < 64; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    mirror<<<1, dim3(16, 4)>>>(a);
    std::vector<int> result(64);
    cudaMemcpy(result.data(), a, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
