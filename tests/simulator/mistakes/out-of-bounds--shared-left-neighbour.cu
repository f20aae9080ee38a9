// Thread 0 reads element -1 of a shared array, which lies next to another one.
#include <cstdio>
#include <vector>

__global__ void slope(int *a) {
    __shared__ int scale[32], value[32];
    int t = threadIdx.x;
    scale[t] = 2;
    value[t] = a[t];
    __syncthreads();
#ifdef FIXED
    int left = t > 0 ? value[t - 1] : 0;
#else
    int left = value[t - 1]; // FAULT
#endif
    a[t] = scale[t] * (value[t] - left);
}

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    slope<<<1, 32>>>(a);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), a, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
