// Thrust is given raw device pointers, so it runs on the host.
#include <cstdio>
#include <vector>
#include <thrust/device_ptr.h>
#include <thrust/reduce.h>

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    int sum = thrust::reduce(thrust::device_pointer_cast(a), thrust::device_pointer_cast(a + 32));
#else
    int sum = thrust::reduce(a, a + 32); // FAULT
#endif
    printf("%d\n", sum);
    cudaFree(a);
    return 0;
}
