// The writer fences before its flag, but the reader does not fence after it.
// SAYS reader needs a fence
#include "../sample.h"

__global__ void handOver(volatile int *flag, int *data) {
    if (threadIdx.x != 0) return;
    if (blockIdx.x == 0) {
        data[0] = 41; // FAULT
        __threadfence();
        *flag = 1;
    } else {
        while (*flag == 0) {}
#ifdef FIXED
        __threadfence();
#endif
        data[1] = data[0] + 1; // FAULT
    }
}

int main() {
    OnDevice<int> a(2), b(2);
    handOver<<<2, 32>>>(a.data, b.data);
    show("result", b.back());
}
