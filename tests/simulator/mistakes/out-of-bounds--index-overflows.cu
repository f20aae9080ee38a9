// An int index passes 2^31, and comes out negative.
// SAYS overflow
#include "../sample.h"

__global__ void mark(char *table, int rowBytes) {
#ifdef FIXED
    table[size_t(threadIdx.x) * rowBytes] = threadIdx.x;
#else
    table[int(threadIdx.x) * rowBytes] = threadIdx.x; // FAULT
#endif
}

int main() {
    const int rowBytes = 1100 << 20;
    char *table, last;
    OK(cudaMalloc(&table, 2 * size_t(rowBytes) + 1));
    mark<<<1, 3>>>(table, rowBytes);
    OK(cudaMemcpy(&last, table + 2 * size_t(rowBytes), 1, cudaMemcpyDeviceToHost));
    printf("%d\n", last);
    OK(cudaFree(table));
}
