// cudaMemcpyToSymbol is given the symbol's address instead of the symbol.
#include <cstdio>
#include <vector>

__constant__ int factor;

__global__ void scale(int *a) { a[threadIdx.x] *= factor; }

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    int three = 3;
#ifdef FIXED
    cudaMemcpyToSymbol(factor, &three, sizeof three);
#else
    cudaMemcpyToSymbol(&factor, &three, sizeof three); // FAULT
#endif
    scale<<<1, 32>>>(a);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), a, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(a);
    return 0;
}
