// A fence is taken to keep the lanes of a warp in step.
// SAYS __syncwarp
#include "../sample.h"

__global__ void rotate(int *out) {
    __shared__ volatile int ring[32];
    ring[threadIdx.x] = threadIdx.x * 3; // FAULT
#ifdef FIXED
    __syncwarp();
#else
    __threadfence_block(); // FAULT
#endif
    out[threadIdx.x] = ring[(threadIdx.x + 1) % 32]; // FAULT
}

int main() {
    OnDevice<int> b(32);
    rotate<<<1, 32>>>(b.data);
    show("result", b.back());
}
