// A spin lock guards the total, but no fence orders the update with the lock.
#include <cstdio>
#include <vector>

__global__ void add(int *lock, int *total) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
#ifdef FIXED
    __threadfence();
#endif
    *total += blockIdx.x; // FAULT
#ifdef FIXED
    __threadfence();
#endif
    atomicExch(lock, 0);
}

int main() {
    int *lock;
    cudaMalloc(&lock, sizeof(int));
    cudaMemset(lock, 0, sizeof(int));
    int *total;
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    add<<<8, 32>>>(lock, total);
    std::vector<int> result(1);
    cudaMemcpy(result.data(), total, sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(lock);
    cudaFree(total);
    return 0;
}
