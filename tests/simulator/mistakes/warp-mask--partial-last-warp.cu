// A block of 48 threads shuffles values from lanes that its second warp does not have.
#include <cstdio>
#include <vector>

__global__ void total(const int *in, int *out, int n) {
    int v = threadIdx.x < n ? in[threadIdx.x] : 0;
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffff, v, d); // FAULT
    if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}

int main() {
    int *in;
    cudaMalloc(&in, 48 * sizeof(int));
    std::vector<int> h_in(48);
    for (int i = 0; i < 48; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 48 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, sizeof(int));
    cudaMemset(out, 0, sizeof(int));
#ifdef FIXED
    total<<<1, 64>>>(in, out, 48);
#else
    total<<<1, 48>>>(in, out, 48);
#endif
    std::vector<int> result(1);
    cudaMemcpy(result.data(), out, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
