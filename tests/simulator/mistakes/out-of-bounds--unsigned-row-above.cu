// The row index is unsigned, so the test for a row above is always true.
#include <cstdio>
#include <vector>

__global__ void above(const int *in, int *out, int width) {
    unsigned x = threadIdx.x, y = threadIdx.y;
    int v = 0;
#ifdef FIXED
    if (y >= 1)
#else
    if (y - 1 >= 0)
#endif
        v = in[(y - 1) * width + x]; // FAULT
    out[y * width + x] = v;
}

int main() {
    int *in;
    cudaMalloc(&in, 64 * sizeof(int));
    std::vector<int> h_in(64);
    for (int i = 0; i < 64; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, 64 * sizeof(int));
    above<<<1, dim3(8, 8)>>>(in, out, 8);
    std::vector<int> result(64);
    cudaMemcpy(result.data(), out, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
