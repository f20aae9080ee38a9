// A variable is set for positive and negative inputs, but not for zero.
#include <cstdio>
#include <vector>

__global__ void signs(int *a) {
    int v = a[threadIdx.x] - 3;
#ifdef FIXED
    int sign = 0;
#else
    int sign;
#endif
    if (v > 0) sign = 1;
    else if (v < 0) sign = -1;
    a[threadIdx.x] = sign; // FAULT
}

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    signs<<<1, 32>>>(a);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), a, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
