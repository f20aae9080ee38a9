// The block count is rounded down to zero for a small input.
#include <cstdio>
#include <vector>

__global__ void fill(int *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = i;
}

int main() {
    int n = 100;
    int *a;
    cudaMalloc(&a, n * sizeof(int));
#ifdef FIXED
    fill<<<(n + 255) / 256, 256>>>(a, n);
#else
    fill<<<n / 256, 256>>>(a, n); // FAULT
#endif
    std::vector<int> result(n);
    cudaMemcpy(result.data(), a, n * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
