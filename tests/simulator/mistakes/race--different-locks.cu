// Each block takes a lock of its own, to guard a total that they share.
// SAYS same one
#include "../sample.h"

__global__ void addUp(int *locks, int *total) {
#ifdef FIXED
    int *lock = &locks[0];
#else
    int *lock = &locks[blockIdx.x]; // FAULT
#endif
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += blockIdx.x + 1; // FAULT
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    OnDevice<int> a(4), b(4);
    addUp<<<4, 1>>>(a.data, b.data);
    show("result", b.back());
}
