// The last block adds up partial results that were published with no __threadfence.
#include <cstdio>
#include <vector>

__device__ unsigned finished;

__global__ void total(const int *in, int *partial, int *out) {
    int sum = 0;
    for (int k = 0; k < 16; k++) sum += in[blockIdx.x * 16 + k];
    partial[blockIdx.x] = sum; // FAULT
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(&finished, 1) == gridDim.x - 1) { // FAULT
#ifdef FIXED
        __threadfence();
#endif
        int all = 0;
        for (int b = 0; b < gridDim.x; b++) all += partial[b]; // FAULT
        *out = all;
    }
}

int main() {
    int *in;
    cudaMalloc(&in, 64 * sizeof(int));
    std::vector<int> h_in(64);
    for (int i = 0; i < 64; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    int *partial;
    cudaMalloc(&partial, 4 * sizeof(int));
    int *out;
    cudaMalloc(&out, sizeof(int));
    total<<<4, 1>>>(in, partial, out);
    std::vector<int> result(1);
    cudaMemcpy(result.data(), out, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(partial);
    cudaFree(out);
    return 0;
}
