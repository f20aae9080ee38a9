// Pinned memory is released with delete[].
#include <cstdio>


int main() {
    int *pinned;
    cudaMallocHost(&pinned, 32 * sizeof(int));
    pinned[0] = 7;
    printf("%d\n", pinned[0]);
#ifdef FIXED
    cudaFreeHost(pinned);
#else
    delete[] pinned; // FAULT
#endif
    return 0;
}
