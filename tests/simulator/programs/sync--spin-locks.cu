// Three locks: one in shared memory that a warp's lanes contend for, a global mutex and a ticket lock.
#include <cstdio>
struct Bank { int mutex; unsigned next, serving; int balance, visits; };
__device__ Bank bank;
__global__ void deposit() {
    __shared__ int lock, subtotal;
    if (threadIdx.x == 0) lock = subtotal = 0;
    __syncthreads();
    for (bool done = false; !done;) {
        if (atomicCAS(&lock, 0, 1) == 0) {
            __threadfence_block();
            subtotal += threadIdx.x;
            __threadfence_block();
            atomicExch(&lock, 0);
            done = true;
        }
    }
    __syncthreads();
    if (threadIdx.x % 16 == 0) {
        while (atomicCAS(&bank.mutex, 0, 1) != 0) __nanosleep(20);
        __threadfence();
        bank.balance += subtotal;
        __threadfence();
        atomicExch(&bank.mutex, 0);
    }
    if (threadIdx.x < 3) {
        unsigned ticket = atomicAdd(&bank.next, 1);
        while (*(volatile unsigned *)&bank.serving != ticket) {}
        __threadfence();
        bank.visits += blockIdx.x + 1;
        __threadfence();
        atomicAdd(&bank.serving, 1);
    }
}
int main() {
    Bank h;
    deposit<<<5, 48>>>();
    cudaMemcpyFromSymbol(&h, bank, sizeof h);
    printf("%d %u %u %d %d\n", h.mutex, h.next, h.serving, h.balance, h.visits);
}
