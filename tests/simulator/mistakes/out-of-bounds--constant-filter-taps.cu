// The filter loop runs one tap too far, into the next __constant__ array.
#include <cstdio>
#include <vector>

__constant__ int taps[3] = {1, 2, 1};
__constant__ int gain[2] = {3, 4};

__global__ void filter(const int *in, int *out) {
    int sum = 0;
#ifdef FIXED
    for (int k = 0; k < 3; k++)
#else
    for (int k = 0; k <= 3; k++)
#endif
        sum += taps[k] * in[threadIdx.x + k]; // FAULT
    out[threadIdx.x] = sum * gain[0];
}

int main() {
    int *in;
    cudaMalloc(&in, 40 * sizeof(int));
    std::vector<int> h_in(40);
    for (int i = 0; i < 40; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 40 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    filter<<<1, 32>>>(in, out);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), out, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
