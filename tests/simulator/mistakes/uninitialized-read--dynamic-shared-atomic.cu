// Bins in dynamic shared memory are counted into without being cleared.
#include <cstdio>
#include <vector>

__global__ void histogram(const int *in, int *out) {
    extern __shared__ int bins[];
    int t = threadIdx.x;
#ifdef FIXED
    if (t < 8) bins[t] = 0;
#endif
    __syncthreads();
    atomicAdd(&bins[in[t]], 1); // FAULT
    __syncthreads();
    if (t < 8) out[t] = bins[t];
}

int main() {
    int *in;
    cudaMalloc(&in, 64 * sizeof(int));
    std::vector<int> h_in(64);
    for (int i = 0; i < 64; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, 8 * sizeof(int));
    histogram<<<1, 64, 8 * sizeof(int)>>>(in, out);
    std::vector<int> result(8);
    cudaMemcpy(result.data(), out, 8 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
