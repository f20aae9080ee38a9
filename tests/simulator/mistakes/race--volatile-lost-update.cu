// volatile does not make a read and a write one step, so blocks lose each other's updates.
#include "../sample.h"

__global__ void count(volatile int *total) {
#ifdef FIXED
    if (threadIdx.x == 0) atomicAdd((int *)total, 1);
#else
    if (threadIdx.x == 0) *total = *total + 1; // FAULT
#endif
}

int main() {
    OnDevice<int> a(128), b(128), c(128);
    count<<<8, 32>>>(a.data);
    show("result", a.back());
}
