// The host waits for one stream and then reads what another stream is copying.
#include <cstdio>
#include <vector>


int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    int *back;
    cudaMallocHost(&back, 32 * sizeof(int));
    cudaStream_t up, down;
    cudaStreamCreate(&up);
    cudaStreamCreate(&down);
    cudaMemcpyAsync(back, a, 32 * sizeof(int), cudaMemcpyDeviceToHost, down);
#ifdef FIXED
    cudaStreamSynchronize(down);
#else
    cudaStreamSynchronize(up);
#endif
    printf("%d\n", back[5]); // FAULT
    cudaFreeHost(back);
    cudaFree(a);
    return 0;
}
