// An index leaves an array that is a field, and lands in the next field.
// SAYS field|bins
#include "../sample.h"

struct Tally {
    int bins[4];
    int total;
};

__global__ void count(int *out, int last) {
    __shared__ Tally tally;
    tally.total = 9;
#ifdef FIXED
    for (int i = 0; i < last; i++) tally.bins[i] = i;
#else
    for (int i = 0; i <= last; i++) tally.bins[i] = i; // FAULT
#endif
    out[0] = tally.total + tally.bins[3];
}

int main() {
    OnDevice<int> b(1);
    count<<<1, 1>>>(b.data, 4);
    show("result", b.back());
}
