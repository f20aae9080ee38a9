// Two extern __shared__ arrays are taken to lie apart.
// SAYS same address
#include "../sample.h"

__global__ void pair(int *out) {
    extern __shared__ int keys[];
#ifdef FIXED
    int *values = keys + blockDim.x;
#else
    extern __shared__ int values[]; // FAULT
#endif
    keys[threadIdx.x] = threadIdx.x;
    values[threadIdx.x] = 100;
    out[threadIdx.x] = keys[threadIdx.x] + values[threadIdx.x]; // FAULT
}

int main() {
    OnDevice<int> b(64);
    pair<<<1, 64, 128 * sizeof(int)>>>(b.data);
    show("result", b.back());
}
