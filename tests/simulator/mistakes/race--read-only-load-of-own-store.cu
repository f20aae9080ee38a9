// __ldg reads what the same launch has written.
// SAYS __ldg
#include "../sample.h"

__global__ void reverse(int *scratch, int *out) {
    scratch[threadIdx.x] = threadIdx.x; // FAULT
    __syncthreads();
#ifdef FIXED
    out[threadIdx.x] = scratch[63 - threadIdx.x];
#else
    out[threadIdx.x] = __ldg(&scratch[63 - threadIdx.x]); // FAULT
#endif
}

int main() {
    OnDevice<int> a(64), b(64);
    reverse<<<1, 64>>>(a.data, b.data);
    show("result", b.back());
}
