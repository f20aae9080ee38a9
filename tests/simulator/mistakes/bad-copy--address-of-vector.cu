// The copy is given the vector object's address instead of its data.
#include <cstdio>
#include <vector>


int main() {
    int *a;
    cudaMalloc(&a, 64 * sizeof(int));
    std::vector<int> h_a(64);
    for (int i = 0; i < 64; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);
    std::vector<int> back(64);
#ifdef FIXED
    cudaMemcpy(back.data(), a, 64 * sizeof(int), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(&back, a, 64 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
#endif
    printf("%d\n", back[3]);
    cudaFree(a);
    return 0;
}
