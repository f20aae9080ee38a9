// One path leaves the critical section without releasing the lock.
#include <cstdio>
#include <vector>

__global__ void takeSeat(int *lock, volatile int *taken) {
    while (atomicCAS(lock, 0, 1) != 0) {} // FAULT
    __threadfence();
#ifndef FIXED
    if (*taken == 2) return;
#endif
    if (*taken < 2) *taken = *taken + 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    int *lock;
    cudaMalloc(&lock, sizeof(int));
    cudaMemset(lock, 0, sizeof(int));
    int *taken;
    cudaMalloc(&taken, sizeof(int));
    cudaMemset(taken, 0, sizeof(int));
    takeSeat<<<4, 1>>>(lock, taken);
    std::vector<int> result(1);
    cudaMemcpy(result.data(), taken, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(lock);
    cudaFree(taken);
    return 0;
}
