// Two threads pack their four-bit values into the same byte.
#include <cstdio>
#include <vector>

typedef unsigned char byte;

__global__ void pack(const byte *in, byte *out) {
    int t = threadIdx.x;
#ifdef FIXED
    if (t % 2 == 0) out[t / 2] = in[t] | in[t + 1] << 4;
#else
    out[t / 2] |= in[t] << (t % 2 * 4); // FAULT
#endif
}

int main() {
    byte *in;
    cudaMalloc(&in, 32 * sizeof(byte));
    std::vector<byte> h_in(32);
    for (int i = 0; i < 32; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 32 * sizeof(byte), cudaMemcpyHostToDevice);
    byte *out;
    cudaMalloc(&out, 16 * sizeof(byte));
    cudaMemset(out, 0, 16 * sizeof(byte));
    pack<<<1, 32>>>(in, out);
    std::vector<byte> result(16);
    cudaMemcpy(result.data(), out, 16 * sizeof(byte), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (byte v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
