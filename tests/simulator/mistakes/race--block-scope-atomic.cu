// An atomic of block scope is no atomic to the other blocks.
// SAYS block
#include "../sample.h"

__global__ void count(int *total) {
#ifdef FIXED
    atomicAdd(total, 1);
#else
    atomicAdd_block(total, 1); // FAULT
#endif
}

int main() {
    OnDevice<int> a(128), b(128), c(128);
    count<<<8, 32>>>(a.data);
    show("result", a.back());
}
