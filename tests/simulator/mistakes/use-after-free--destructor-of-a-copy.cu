// An owner goes to a kernel by value, and the copy frees the memory.
// SAYS destructor ~Array
#include "../sample.h"

struct Array {
    int *data;
    Array() { OK(cudaMalloc(&data, 64 * sizeof(int))); }
    ~Array() { cudaFree(data); }
};

#ifdef FIXED
__global__ void fill(int *data) { data[threadIdx.x] = threadIdx.x; }
#else
__global__ void fill(Array array) { array.data[threadIdx.x] = threadIdx.x; }
#endif

int main() {
    Array array;
#ifdef FIXED
    fill<<<1, 64>>>(array.data);
#else
    fill<<<1, 64>>>(array); // FAULT
#endif
    std::vector<int> host(64);
    cudaMemcpy(host.data(), array.data, 64 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
    show("result", host);
}
