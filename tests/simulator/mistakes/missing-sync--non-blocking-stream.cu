// cudaMemcpy does not wait for a kernel in a non-blocking stream.
#include <cstdio>
#include <vector>

__global__ void twice(int *a) { a[threadIdx.x] *= 2; } // FAULT

int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    twice<<<1, 32, 0, s>>>(a); // FAULT
#ifdef FIXED
    cudaStreamSynchronize(s);
#endif
    cudaMemcpy(h_a.data(), a, 32 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
    printf("%d\n", h_a[5]);
    cudaFree(a);
    return 0;
}
