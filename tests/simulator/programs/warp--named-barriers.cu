// A producer and a consumer warp on named barriers, then counting barriers and a __syncwarp reduction.
#include <cstdio>
#define ARRIVE(id) asm volatile("bar.arrive %0, 64;" ::"n"(id) : "memory")
#define WAIT(id) asm volatile("bar.sync %0, 64;" ::"n"(id) : "memory")
__global__ void relay() {
    __shared__ int box[32], s[96];
    const int t = threadIdx.x, lane = t % 32;
    int v = t;
    if (t < 32) {
        for (int round = 0; round < 4; round++) {
            box[lane] = lane * round;
            ARRIVE(1);
            WAIT(2);
        }
    } else if (t < 64) {
        for (int round = 0; round < 4; round++) {
            WAIT(1);
            v += box[31 - lane];
            ARRIVE(2);
        }
    }
    s[t] = v;
    int odd = __syncthreads_count(v & 1), all = __syncthreads_and(v >= 0), halvings = 0;
    while (__syncthreads_or(v > 0)) v /= 2, halvings++;
    if (t < 32) {
        v = s[t] + s[t + 32] + s[t + 64];
        s[t] = v;
        __syncwarp();
        for (int d = 16; d; d /= 2) {
            v += s[t + d];
            __syncwarp();
            s[t] = v;
            __syncwarp();
        }
        if (t == 0) printf("%d %d %d %d\n", v, odd, !!all, halvings);
    }
}
int main() {
    relay<<<1, 96>>>();
    return cudaDeviceSynchronize();
}
