// The shared bins are merged while other threads are still counting into them; a warning is enough.
#include <cstdio>
#include <vector>

__global__ void histogram(const int *in, int *out) {
    __shared__ int bins[8];
    int t = threadIdx.x;
    if (t < 8) bins[t] = 0;
    __syncthreads();
    atomicAdd(&bins[in[t]], 1); // FAULT
#ifdef FIXED
    __syncthreads();
#endif
    if (t < 8) atomicAdd(&out[t], bins[t]); // FAULT
}

int main() {
    int *in;
    cudaMalloc(&in, 128 * sizeof(int));
    std::vector<int> h_in(128);
    for (int i = 0; i < 128; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 128 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, 8 * sizeof(int));
    cudaMemset(out, 0, 8 * sizeof(int));
    histogram<<<1, 128>>>(in, out);
    std::vector<int> result(8);
    cudaMemcpy(result.data(), out, 8 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
