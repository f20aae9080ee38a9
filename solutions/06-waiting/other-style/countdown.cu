// A right answer in another style: recursion, and a wait for the default stream after every launch.
#include <cstdio>

#include "check.h"

static __global__ void announce(unsigned n) {
    printf("station %u: %u\n", blockIdx.x, n);
}

static void countDown(const int n, const int blocks) {
    if (n == 0) {
        std::puts("liftoff");
        return;
    }
    announce<<<dim3(blocks), dim3(1)>>>(n);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(0));
    countDown(n - 1, blocks);
}

int main() {
    countDown(3, 2);
    countDown(2, 2);
}
