// Lanes push heap nodes on a lock-free stack and meet on scoped atomics of several widths and types.
#include <cstdio>
#include <cuda/atomic>
struct Node { int value; Node *next; };
template <class T> using Ref = cuda::atomic_ref<T, cuda::thread_scope_device>;
__device__ Node *top;
__device__ int finished;
__device__ double halves;
__device__ unsigned short ticks[2];
__global__ void push(int threads) {
    __shared__ int largest;
    if (threadIdx.x == 0) largest = 0;
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    cuda::atomic_ref<int, cuda::thread_scope_block>(largest).fetch_max(i * 7 % 31, cuda::memory_order_relaxed);
    __syncthreads();
    Ref<Node *> head(top);
    Node *mine = new Node{i + largest, head.load(cuda::memory_order_relaxed)};
    while (!head.compare_exchange_weak(mine->next, mine, cuda::memory_order_release, cuda::memory_order_relaxed)) {}
    Ref<double>(halves).fetch_add(0.5, cuda::memory_order_relaxed);
    for (unsigned short guess = 0, old; (old = atomicCAS(&ticks[i & 1], guess, (unsigned short)(guess + i))) != guess;) guess = old;
    if (Ref<int>(finished).fetch_add(1, cuda::memory_order_acq_rel) != threads - 1) return;
    int sum = 0;
    for (Node *n = head.load(cuda::memory_order_acquire); n; n = n->next) sum += n->value;
    printf("%d %g %d %d\n", sum, halves, ticks[0], ticks[1]);
}
__global__ void drain() {
    int count = 0;
    while (Node *n = top) {
        top = n->next;
        delete n;
        count++;
    }
    printf("%d nodes\n", count);
}
int main() {
    push<<<3, 20>>>(60);
    cudaDeviceSynchronize();
    drain<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
