// The whole device array is copied into a stack array meant for its first few elements.
#include <cstdio>
#include <vector>


int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    std::vector<int> h_a(32);
    for (int i = 0; i < 32; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    int head[8];
#ifdef FIXED
    cudaMemcpy(head, a, sizeof head, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(head, a, 32 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
#endif
    printf("%d\n", head[3]);
    cudaFree(a);
    return 0;
}
