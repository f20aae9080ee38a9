// cudaMemcpy is given a __device__ variable.
// SAYS cudaMemcpyToSymbol
#include "../sample.h"

__device__ int table[4];
__global__ void fetch(int *out) { out[threadIdx.x] = table[threadIdx.x]; }

int main() {
    const int values[4] = {3, 1, 4, 1};
#ifdef FIXED
    cudaMemcpyToSymbol(table, values, sizeof values);
#else
    cudaMemcpy(table, values, sizeof values, cudaMemcpyHostToDevice); // FAULT
#endif
    OnDevice<int> b(4);
    fetch<<<1, 4>>>(b.data);
    show("result", b.back());
}
