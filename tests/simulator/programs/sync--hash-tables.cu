// Two hash tables: open addressing with 64-bit keys, and chains pushed without a lock.
#include <cstdio>
typedef unsigned long long Key;
const Key EMPTY = ~0ull;
struct Slot { Key key; unsigned count; };
struct Link { int value, next; };
__global__ void clear(Slot *t, int *heads) {
    t[threadIdx.x] = Slot{EMPTY, 0};
    if (threadIdx.x < 7) heads[threadIdx.x] = -1;
}
__global__ void insert(Slot *t, int *heads, Link *pool) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Key key = Key(i * i % 83) << 33;
    for (unsigned s = key * 0x9E3779B97F4A7C15ull >> 58;; s = (s + 1) & 63) {
        Key old = atomicCAS(&t[s].key, EMPTY, key);
        if (old == EMPTY || old == key) { atomicInc(&t[s].count, ~0u); break; }
    }
    pool[i].value = i;
    pool[i].next = atomicExch(&heads[i * i % 7], i);
}
__global__ void report(const Slot *t, const int *heads, const Link *pool) {
    Key sum = 0;
    for (int s = 0; s < 64; s++)
        if (t[s].key != EMPTY) sum += (t[s].key >> 33) * t[s].count;
    printf("weighted %llu\n", sum);
    for (int b = 0; b < 7; b++) {
        int total = 0;
        for (int i = heads[b]; i >= 0; i = pool[i].next) total += pool[i].value;
        printf("bucket %d: %d\n", b, total);
    }
}
int main() {
    Slot *t; int *heads; Link *pool;
    cudaMalloc(&t, 64 * sizeof *t);
    cudaMalloc(&heads, 7 * sizeof *heads);
    cudaMalloc(&pool, 300 * sizeof *pool);
    clear<<<1, 64>>>(t, heads);
    insert<<<3, 100>>>(t, heads, pool);
    report<<<1, 1>>>(t, heads, pool);
    cudaDeviceSynchronize();
    cudaFree(t); cudaFree(heads); cudaFree(pool);
}
