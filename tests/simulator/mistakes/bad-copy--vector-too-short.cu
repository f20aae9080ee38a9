// The result is copied into a vector that has one element too few.
#include <cstdio>
#include <vector>


int main() {
    int *a;
    cudaMalloc(&a, 33 * sizeof(int));
    std::vector<int> h_a(33);
    for (int i = 0; i < 33; i++) h_a[i] = i % 7 + 1;
    cudaMemcpy(a, h_a.data(), 33 * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    std::vector<int> back(33);
#else
    std::vector<int> back(32);
#endif
    cudaMemcpy(back.data(), a, 33 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
    printf("%d\n", back[3]);
    cudaFree(a);
    return 0;
}
