// Each half of the block meets at its own barrier, and then reads what the other half wrote.
#include "../sample.h"

__global__ void reverse(int *out) {
    __shared__ int tile[128];
    tile[threadIdx.x] = threadIdx.x; // FAULT
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
#ifdef FIXED
    out[threadIdx.x] = tile[threadIdx.x ^ 63];
#else
    out[threadIdx.x] = tile[threadIdx.x ^ 127]; // FAULT
#endif
}

int main() {
    OnDevice<int> a(128), b(128), c(128);
    reverse<<<1, 128>>>(a.data);
    show("result", a.back());
}
