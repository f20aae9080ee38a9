// A finite loop before one grid-wide barrier: no block can finish before the others have done their share.
#include <cooperative_groups.h>
#include "../sample.h"

__global__ void count(unsigned *total, unsigned n) {
    auto everyone = cooperative_groups::this_grid();
    unsigned mine = 0;
    for (unsigned k = everyone.thread_rank(); k < n; k += everyone.size()) ++mine;
    everyone.sync();
    atomicAdd(total, mine);
}

int main() {
    OnDevice<unsigned> total(1);
    unsigned n = 1u << 25;
    void *arguments[] = {&total.data, &n};
    OK(cudaLaunchCooperativeKernel((void *)count, 40, 1024, arguments));
    printf("%u\n", total.back()[0]);
}
