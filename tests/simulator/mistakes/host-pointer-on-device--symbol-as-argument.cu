// Host code passes a __device__ array to a kernel by name, which gives its host address.
#include <cstdio>
#include <vector>

__device__ int table[4] = {1, 2, 3, 4};

__global__ void lookUp(const int *t, int *out) {
    out[threadIdx.x] = t[threadIdx.x % 4]; // FAULT
}

int main() {
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    int *address = table;
#ifdef FIXED
    cudaGetSymbolAddress((void **)&address, table);
#endif
    lookUp<<<1, 32>>>(address, out);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), out, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(out);
    return 0;
}
