// A device function fills a caller's local array that is too short for it.
#include <cstdio>
#include <vector>

__device__ void digitsOf(int v, int *digits) {
    for (int k = 0; v > 0; k++, v /= 10)
        digits[k] = v % 10; // FAULT
}

__global__ void lastDigit(int *out) {
#ifdef FIXED
    int digits[4] = {};
#else
    int digits[3] = {};
#endif
    digitsOf(990 + threadIdx.x, digits);
    out[threadIdx.x] = digits[0];
}

int main() {
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    lastDigit<<<1, 32>>>(out);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), out, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(out);
    return 0;
}
