// A growing vector on the device heap, reused across blocks, with array new and a block's shared malloc.
#include <cstdio>
#include <cstring>
template <class T> class Vector {
    T *items = nullptr;
    int used = 0, room = 0;
public:
    __device__ ~Vector() { free(items); }
    __device__ void push(const T &v) {
        if (used == room) {
            T *more = (T *)malloc((room = room * 2 + 1) * sizeof(T));
            if (used) memcpy(more, items, used * sizeof(T));
            free(items);
            items = more;
        }
        items[used++] = v;
    }
    __device__ T *begin() { return items; }
    __device__ T *end() { return items + used; }
};
struct Step { bool odd; long long value; };
struct Cell { int v = 4; __device__ ~Cell() { v = 0; } };
__global__ void collatz(long long *out) {
    __shared__ long long *scratch;
    if (threadIdx.x == 0) memset(scratch = (long long *)malloc(8 * blockDim.x), 0, 8 * blockDim.x);
    __syncthreads();
    Vector<Step> path;
    for (long long n = 1 + threadIdx.x + 12 * blockIdx.x; n != 1; n = n & 1 ? 3 * n + 1 : n / 2) path.push({bool(n & 1), n});
    Cell *cells = new Cell[threadIdx.x + 1];
    for (Step s : path) scratch[threadIdx.x] += s.odd ? s.value : cells[threadIdx.x].v;
    delete[] cells;
    __syncthreads();
    out[blockIdx.x * 12 + threadIdx.x] = scratch[11 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 5) free(scratch);
}
int main() {
    long long *d, h[36];
    cudaMalloc(&d, sizeof h);
    collatz<<<3, 12>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (long long v : h) printf("%lld\n", v);
    cudaFree(d);
}
