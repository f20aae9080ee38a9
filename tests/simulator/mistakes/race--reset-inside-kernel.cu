// Thread 0 clears the counter inside the kernel while other blocks add to it.
#include <cstdio>
#include <vector>

__global__ void countOdd(const int *in, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
    if (i == 0) *count = 0; // FAULT
    __syncthreads();
#endif
    if (in[i] % 2) atomicAdd(count, 1); // FAULT
}

int main() {
    int *in;
    cudaMalloc(&in, 128 * sizeof(int));
    std::vector<int> h_in(128);
    for (int i = 0; i < 128; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 128 * sizeof(int), cudaMemcpyHostToDevice);
    int *count;
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    countOdd<<<4, 32>>>(in, count);
    std::vector<int> result(1);
    cudaMemcpy(result.data(), count, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(count);
    return 0;
}
