// N queens by recursion and by an explicit stack, fed from a work queue to persistent threads.
#include <stdio.h>
#define N 7
#define ALL ((1u << N) - 1)
typedef struct { unsigned char columns; unsigned left, right, open; } Frame;
__device__ unsigned next_task, found[2];
__device__ int recurse(unsigned c, unsigned l, unsigned r) {
    int n = c == ALL;
    for (unsigned open = ~(c | l | r) & ALL; open; open &= open - 1) {
        unsigned bit = open & -open;
        n += recurse(c | bit, (l | bit) << 1, (r | bit) >> 1);
    }
    return n;
}
__device__ Frame place(Frame f, unsigned bit) {
    f.columns |= bit;
    f.left = (f.left | bit) << 1;
    f.right = (f.right | bit) >> 1;
    f.open = ~(f.columns | f.left | f.right) & ALL;
    return f;
}
__global__ void solve(void) {
    Frame stack[N + 1], empty = {0, 0, 0, ALL};
    for (unsigned task; (task = atomicAdd(&next_task, 1)) < N * N;) {
        Frame first = place(empty, 1 << task / N);
        if (!(first.open >> task % N & 1)) continue;
        stack[0] = place(first, 1 << task % N);
        atomicAdd(&found[0], recurse(stack[0].columns, stack[0].left, stack[0].right));
        for (Frame *top = stack + 1; top != stack;) {
            Frame *f = top - 1;
            if (f->columns == ALL) atomicAdd(&found[1], 1);
            if (!f->open) { top--; continue; }
            unsigned bit = f->open & -f->open;
            f->open ^= bit;
            *top++ = place(*f, bit);
        }
    }
}
int main(void) {
    unsigned h[2];
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    solve<<<2, 10>>>();
    cudaMemcpyFromSymbol(h, found, sizeof h);
    printf("%u %u\n", h[0], h[1]);
    return 0;
}
