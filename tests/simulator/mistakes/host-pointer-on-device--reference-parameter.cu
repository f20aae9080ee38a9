// A kernel takes a host variable by reference.
// SAYS reference
#include "../sample.h"

#ifdef FIXED
__global__ void fill(int *out, const int value) {
#else
__global__ void fill(int *out, const int &value) { // FAULT
#endif
    out[threadIdx.x] = value; // FAULT
}

int main() {
    int value = 7;
    OnDevice<int> b(64);
    fill<<<1, 64>>>(b.data, value);
    show("result", b.back());
}
