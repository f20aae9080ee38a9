// Only half of the warp reaches a shuffle whose mask names every lane.
#include <cstdio>
#include <vector>

__global__ void pairs(int *a) {
    int t = threadIdx.x, v = a[t];
    if (t < 16)
#ifdef FIXED
        v += __shfl_xor_sync(0x0000ffff, v, 1);
#else
        v += __shfl_xor_sync(0xffffffff, v, 1); // FAULT
#endif
    __syncthreads();
    a[t] = v;
}

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    pairs<<<1, 32>>>(a);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), a, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
