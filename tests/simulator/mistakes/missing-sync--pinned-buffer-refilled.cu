// A pinned staging buffer is refilled while its last copy may still be reading it.
#include <cstdio>
#include <vector>


int main() {
    int *stage;
    cudaMallocHost(&stage, 16 * sizeof(int));
    int *all;
    cudaMalloc(&all, 64 * sizeof(int));
    cudaStream_t s;
    cudaStreamCreate(&s);
    for (int c = 0; c < 4; c++) {
        for (int i = 0; i < 16; i++) stage[i] = c; // FAULT
        cudaMemcpyAsync(all + 16 * c, stage, 16 * sizeof(int), cudaMemcpyHostToDevice, s); // FAULT
#ifdef FIXED
        cudaStreamSynchronize(s);
#endif
    }
    cudaStreamSynchronize(s);
    std::vector<int> result(64);
    cudaMemcpy(result.data(), all, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFreeHost(stage);
    cudaFree(all);
    return 0;
}
