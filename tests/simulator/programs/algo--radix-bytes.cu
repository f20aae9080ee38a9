// A radix sort of bytes in carved dynamic shared memory, beside a bitonic sort of shorts.
#include <stdio.h>
#define N 64
extern __shared__ __align__(8) unsigned char arena[];
__global__ void sorts(unsigned char *bytes, short *shorts) {
    short *keys = (short *)arena;
    unsigned char *data = (unsigned char *)&keys[N], *ones = data + N;
    unsigned t = threadIdx.x, bit, d, k;
    data[t] = t * t * 29 + 7 * t;
    keys[t] = t * 7919 % 2001 - 1000;
    for (bit = 0; bit < 8; bit++) {
        unsigned char mine = data[t], set = mine >> bit & 1;
        ones[t] = set;
        __syncthreads();
        for (d = 1; d < N; d <<= 1) {
            unsigned char left = t >= d ? ones[t - d] : 0;
            __syncthreads();
            ones[t] += left;
            __syncthreads();
        }
        data[set ? N - ones[N - 1] + ones[t] - 1 : t - ones[t]] = mine;
        __syncthreads();
    }
    for (k = 2; k <= N; k <<= 1)
        for (d = k >> 1; d; d >>= 1) {
            if ((t ^ d) > t && (keys[t] > keys[t ^ d]) == !(t & k)) {
                short swap = keys[t];
                keys[t] = keys[t ^ d];
                keys[t ^ d] = swap;
            }
            __syncthreads();
        }
    if (t < N / 4) ((uchar4 *)bytes)[t] = ((uchar4 *)data)[t];
    shorts[t] = keys[t];
}
int main(void) {
    struct Result { unsigned char bytes[N]; short shorts[N]; } h, *d;
    cudaMalloc((void **)&d, sizeof h);
    sorts<<<1, N, 4 * N>>>(d->bytes, d->shorts);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) printf("%d/%d%c", h.bytes[i], h.shorts[i], i % 8 == 7 ? '\n' : ' ');
    return cudaFree(d);
}
