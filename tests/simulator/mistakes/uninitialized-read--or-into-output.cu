// Bits are set with |= in output words that were never cleared.
#include <cstdio>
#include <vector>

__global__ void oddBits(const int *in, unsigned *bits) {
    int t = threadIdx.x;
#ifdef FIXED
    bits[t] = 0;
#endif
    for (int k = 0; k < 8; k++)
        if (in[t * 8 + k] % 2) bits[t] |= 1u << k; // FAULT
}

int main() {
    int *in;
    cudaMalloc(&in, 64 * sizeof(int));
    std::vector<int> h_in(64);
    for (int i = 0; i < 64; i++) h_in[i] = i % 7 + 1;
    cudaMemcpy(in, h_in.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    unsigned *bits;
    cudaMalloc(&bits, 8 * sizeof(unsigned));
    oddBits<<<1, 8>>>(in, bits);
    std::vector<unsigned> result(8);
    cudaMemcpy(result.data(), bits, 8 * sizeof(unsigned), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (unsigned v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(in);
    cudaFree(bits);
    return 0;
}
