// Four host threads share one pinned and one device buffer, each working on its own slice in its own stream.
#include <cstdio>
#include <future>
#include <numeric>
#include <vector>
constexpr int SLICE = 75, WORKERS = 4;
__constant__ int weights[WORKERS];
__device__ int launches;
__global__ void weigh(int *slice, int worker) {
    slice[threadIdx.x] = slice[threadIdx.x] * weights[worker] % 1000;
    if (threadIdx.x == 0) atomicAdd(&launches, 1);
}
static int work(int id, int *h, int *d) {
    cudaSetDevice(0);
    cudaStream_t s = cudaStreamPerThread;
    if (id % 2) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    int sum = 0;
    for (int round = 0; round < 5; round++) {
        std::iota(h, h + SLICE, round + id);
        cudaMemcpyAsync(d, h, SLICE * sizeof(int), cudaMemcpyHostToDevice, s);
        weigh<<<1, SLICE, 0, s>>>(d, id);
        cudaMemcpyAsync(h, d, SLICE * sizeof(int), cudaMemcpyDeviceToHost, s);
        cudaStreamSynchronize(s);
        sum = std::accumulate(h, h + SLICE, sum);
    }
    if (id % 2) cudaStreamDestroy(s);
    return cudaGetLastError() ? -1 : sum;
}
int main() {
    int *h, *d, count, w[WORKERS] = {3, 17, 29, 101};
    cudaMemcpyToSymbol(weights, w, sizeof w);
    cudaDeviceSynchronize();
    cudaMallocHost(&h, WORKERS * SLICE * sizeof(int));
    cudaMalloc(&d, WORKERS * SLICE * sizeof(int));
    std::vector<std::future<int>> results;
    for (int id = 0; id < WORKERS; id++) results.push_back(std::async(std::launch::async, work, id, h + id * SLICE, d + id * SLICE));
    for (auto &r : results) printf("%d\n", r.get());
    cudaMemcpyFromSymbol(&count, launches, sizeof count);
    printf("%d launches\n", count);
    cudaFree(d);
    cudaFreeHost(h);
}
