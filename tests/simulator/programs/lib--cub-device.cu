// CUB's device-wide select, scan, histogram and reduction, with stream-ordered scratch space.
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <vector>
struct Odd {
    __device__ bool operator()(int v) const { return v & 1; }
};
template <class F> void withScratch(F call) {
    size_t bytes = 0;
    void *scratch = nullptr;
    call(scratch, bytes);
    cudaMallocAsync(&scratch, bytes, 0);
    if (cudaError_t e = call(scratch, bytes)) puts(cudaGetErrorName(e));
    cudaFreeAsync(scratch, 0);
}
int main() {
    const int n = 5000;
    std::vector<int> h(n);
    for (int i = 0; i < n; i++) h[i] = i * i % 97;
    int *in, *odd, *small, kept, result[10];
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&odd, n * sizeof(int));
    cudaMalloc(&small, sizeof result);
    cudaMemcpy(in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    withScratch([&](void *p, size_t &b) { return cub::DeviceSelect::If(p, b, in, odd, small, n, Odd{}); });
    cudaMemcpy(&kept, small, sizeof kept, cudaMemcpyDeviceToHost);
    withScratch([&](void *p, size_t &b) { return cub::DeviceReduce::Sum(p, b, odd, small + 1, kept); });
    withScratch([&](void *p, size_t &b) { return cub::DeviceHistogram::HistogramEven(p, b, odd, small + 2, 9, 0, 104, kept); });
    withScratch([&](void *p, size_t &b) { return cub::DeviceScan::InclusiveSum(p, b, odd, in, kept); });
    cudaMemcpy(result, small, sizeof result, cudaMemcpyDeviceToHost);
    cudaMemcpy(h.data(), in, kept * sizeof(int), cudaMemcpyDeviceToHost);
    for (int v : result) printf("%d ", v);
    printf("\n%d %d\n", h[kept / 2], h[kept - 1]);
    cudaFree(in);
    cudaFree(odd);
    cudaFree(small);
}
