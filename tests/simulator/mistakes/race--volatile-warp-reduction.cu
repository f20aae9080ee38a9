// The last warp of a reduction relies on volatile and lockstep instead of __syncwarp.
#include <cstdio>
#include <vector>

__global__ void reduce(const int *in, int *out) {
    __shared__ volatile int s[64];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    if (t < 32)
        for (int d = 32; d > 0; d /= 2) {
#ifdef FIXED
            if (t < d) s[t] += s[t + d];
            __syncwarp();
#else
            s[t] += s[t + d]; // FAULT
#endif
        }
    if (t == 0) *out = s[0];
}

int main() {
    int *in;
    cudaMalloc(&in, 64 * sizeof(int));
    std::vector<int> h_in(64);
    for (int i = 0; i < 64; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, sizeof(int));
    reduce<<<1, 64>>>(in, out);
    std::vector<int> result(1);
    cudaMemcpy(result.data(), out, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
