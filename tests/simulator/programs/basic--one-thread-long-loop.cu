// One thread goes round a loop for long, which is no hang.
#include "../sample.h"

__global__ void stir(unsigned *out, unsigned rounds) {
    unsigned state = 1;
    for (unsigned i = 0; i < rounds; i++) state = state * 5 + i;
    *out = state;
}

int main() {
    OnDevice<unsigned> out(1);
    stir<<<1, 1>>>(out.data, 1u << 25);
    printf("%u\n", out.back()[0]);
}
