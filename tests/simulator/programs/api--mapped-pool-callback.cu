// Zero-copy and registered memory, a tuned memory pool, and a callback that edits data between kernels.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#define TRY(call) do { if (cudaError_t e = (call)) printf("%s: %s\n", #call, cudaGetErrorName(e)); } while (0)
__global__ void add(int *to, const int *from, int k) { to[threadIdx.x] = from[threadIdx.x] + k; }
static void CUDART_CB negate(cudaStream_t, cudaError_t status, void *data) {
    for (int i = 0; i < 64 && status == cudaSuccess; i += 2) static_cast<int *>(data)[i] *= -1;
}
int main() {
    TRY(cudaSetDeviceFlags(cudaDeviceMapHost));
    int *mapped, *dMapped, *dOwn, *scratch, *own = (int *)aligned_alloc(4096, 4096);
    TRY(cudaHostAlloc(&mapped, 256, cudaHostAllocMapped | cudaHostAllocPortable));
    TRY(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
    TRY(cudaHostGetDevicePointer(&dMapped, mapped, 0));
    TRY(cudaHostGetDevicePointer(&dOwn, own + 16, 0));
    for (int i = 0; i < 1024; i++) own[i] = i;
    cudaMemPool_t pool;
    uint64_t threshold = UINT64_MAX;
    TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
    TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    cudaStream_t s;
    TRY(cudaStreamCreate(&s));
    for (int round = 0; round < 3; round++) {
        TRY(cudaMallocAsync(&scratch, 256, s));
        add<<<1, 64, 0, s>>>(scratch, dOwn, 1);
        add<<<1, 64, 0, s>>>(dMapped, scratch, 10);
        TRY(cudaFreeAsync(scratch, s));
        TRY(cudaStreamAddCallback(s, negate, mapped, 0));
        add<<<1, 64, 0, s>>>(dOwn, dMapped, round);
    }
    TRY(cudaStreamSynchronize(s));
    for (int i = 0; i < 90; i += 7) printf("%d ", own[i]);
    printf("| %d\n", mapped[62]);
    TRY(cudaMemPoolTrimTo(pool, 0));
    TRY(cudaStreamDestroy(s));
    TRY(cudaHostUnregister(own));
    TRY(cudaFreeHost(mapped));
    free(own);
}
