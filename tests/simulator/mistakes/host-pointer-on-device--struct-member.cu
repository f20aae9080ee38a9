// A struct is copied to the device, but the pointer inside it still points to the host.
#include <cstdio>
#include <vector>

struct Series { int n; int *values; };

__global__ void twice(const Series *s, int *out) {
    out[threadIdx.x] = 2 * s->values[threadIdx.x]; // FAULT
}

int main() {
    int *values;
    cudaMalloc(&values, 32 * sizeof(int));
    std::vector<int> h_values(32);
    for (int i = 0; i < 32; i++) h_values[i] = i % 7 + 1;
    cudaMemcpy(values, h_values.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    Series series = {32, values};
#else
    Series series = {32, h_values.data()};
#endif
    Series *s;
    cudaMalloc(&s, sizeof(Series));
    cudaMemcpy(s, &series, sizeof series, cudaMemcpyHostToDevice);
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    twice<<<1, 32>>>(s, out);
    std::vector<int> result(32);
    cudaMemcpy(result.data(), out, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(values);
    cudaFree(s);
    cudaFree(out);
    return 0;
}
