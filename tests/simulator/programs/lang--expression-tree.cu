// Virtual calls with multiple inheritance, on objects that one kernel makes and another deletes.
#include <cstdio>
struct Node {
    __device__ virtual int value(int x) const = 0;
    __device__ virtual ~Node() {}
};
__device__ int destroyed;
struct Counted {
    char tag = 'c';
    __device__ virtual ~Counted() { atomicAdd(&destroyed, tag == 'c'); }
};
struct Leaf : Node {
    short k;
    __device__ explicit Leaf(int k) : k(k) {}
    __device__ int value(int x) const override { return k & 1 ? x : k; }
};
__device__ int plus(int a, int b) { return a + b; }
__device__ int minus(int a, int b) { return a - b; }
__device__ int times(int a, int b) { return a * b % 1009; }
__device__ int (*operations[])(int, int) = {plus, minus, times};
struct Binary final : Counted, Node {
    Node *l, *r;
    int (*op)(int, int);
    __device__ Binary(Node *l, Node *r, int k) : l(l), r(r), op(operations[k % 3]) {}
    __device__ ~Binary() { delete l; delete r; }
    __device__ int value(int x) const override { return op(l->value(x), r->value(x + 1)); }
};
__device__ Node *grow(int depth, int k) {
    if (!depth) return new Leaf(k);
    return new Binary(grow(depth - 1, k + 1), grow(depth / 2, k * 2), k);
}
__global__ void make(Node **n) { n[threadIdx.x] = grow(threadIdx.x % 4, threadIdx.x); }
__global__ void use(Node **n, int *out) { out[threadIdx.x] = n[39 - threadIdx.x]->value(3); }
__global__ void drop(Node **n) { delete n[threadIdx.x]; }
int main() {
    Node **n;
    int *d, h[40], gone;
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    cudaMalloc(&n, 40 * sizeof *n);
    cudaMalloc(&d, sizeof h);
    make<<<1, 40>>>(n);
    use<<<1, 40>>>(n, d);
    drop<<<1, 40>>>(n);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&gone, destroyed, sizeof gone);
    for (int v : h) printf("%d ", v);
    printf("\n%d destroyed\n", gone);
    cudaFree(n);
    cudaFree(d);
}
