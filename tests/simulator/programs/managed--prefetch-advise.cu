// Managed memory with advice, prefetches and halves that the host and a stream own in turn; checks itself.
#include <cstdio>
#if CUDART_VERSION >= 13000
static cudaMemLocation place(int device) {
    cudaMemLocation where = {};
    where.type = device < 0 ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    where.id = device < 0 ? 0 : device;
    return where;
}
#define PREFETCH(p, bytes, device, s) cudaMemPrefetchAsync(p, bytes, place(device), 0, s)
#else
static int place(int device) { return device; }
#define PREFETCH(p, bytes, device, s) cudaMemPrefetchAsync(p, bytes, device, s)
#endif
__global__ void look(int *v, const int *table) { v[threadIdx.x] = table[v[threadIdx.x] % 16]; }
int main() {
    int *table, *v, wrong = 0;
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMallocManaged(&table, 16 * sizeof(int));
    cudaMallocManaged(&v, 200 * sizeof(int), cudaMemAttachHost);
    cudaStreamAttachMemAsync(s, v);
    cudaStreamSynchronize(s);
    for (int i = 0; i < 16; i++) table[i] = i * i;
    for (int i = 0; i < 100; i++) v[i] = i;
    cudaMemAdvise(table, 64, cudaMemAdviseSetReadMostly, place(0));
    cudaMemAdvise(v, 800, cudaMemAdviseSetPreferredLocation, place(cudaCpuDeviceId));
    PREFETCH(v, 800, 0, s);
    look<<<1, 100, 0, s>>>(v, table);
    for (int i = 100; i < 200; i++) v[i] = i;
    wrong += table[3] != 9;
    look<<<1, 100, 0, s>>>(v + 100, table);
    PREFETCH(v, 800, cudaCpuDeviceId, s);
    cudaStreamSynchronize(s);
    for (int i = 0; i < 200; i++) wrong += v[i] != table[i % 16];
    printf("%d wrong, %s\n", wrong, cudaGetErrorName(cudaGetLastError()));
    cudaStreamDestroy(s);
    cudaFree(table);
    cudaFree(v);
    return wrong != 0;
}
