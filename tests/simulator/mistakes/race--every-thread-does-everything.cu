// Every thread computes every element, so all store the same values.
// SAYS repeated
#include "../sample.h"

__global__ void twice(const int *in, int *out, int n) {
#ifdef FIXED
    const int i = threadIdx.x;
#else
    for (int i = 0; i < n; i++) // FAULT
#endif
    out[i] = 2 * in[i] + 1; // FAULT
}

int main() {
    OnDevice<int> a(64), b(64);
    twice<<<1, 64>>>(a.data, b.data, 64);
    show("result", b.back());
}
