// A recursion needs more than the 1 KB of stack that a thread has by default.
// SAYS cudaLimitStackSize
#include "../sample.h"

__device__ __noinline__ int descend(volatile int *above, int depth) {
    volatile int mine[8];
    mine[depth % 8] = *above + 1;
    return depth == 0 ? mine[0] : descend(&mine[depth % 8], depth - 1) ^ mine[depth % 8]; // FAULT
}

__global__ void start(int *seed, int *out, int depth) { *out = descend(seed, depth); }

int main() {
#ifdef FIXED
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10));
#endif
    OnDevice<int> a(1), b(1);
    start<<<1, 1>>>(a.data, b.data, 100);
    show("result", b.back());
}
