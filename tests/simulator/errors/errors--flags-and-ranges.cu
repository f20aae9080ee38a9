// Arguments that the runtime's reference rules out, call by call.
#include <cstdio>
#define SHOW(...) (printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), cudaGetLastError())

__device__ int table[8];
__global__ void put(int* p) { p[threadIdx.x] = 1; }
__global__ void greet() { printf("hello\n"); }

int main() {
    int *a, *b, *pinned, value, host[64] = {};
    unsigned flags;
    size_t size, pitch;
    float ms;
    cudaStream_t stream;
    cudaEvent_t event, untimed, fresh;
    cudaGraph_t graph, other;
    cudaGraphExec_t runnable;
    cudaGraphExecUpdateResultInfo info;
    cudaMemPool_t pool;
    cudaMalloc(&a, 256);
    cudaMallocHost(&pinned, 256);
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);

    SHOW(cudaSetDeviceFlags(0x1000));
    SHOW(cudaSetDeviceFlags(3));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SHOW(cudaGetDeviceFlags(&flags));
    printf("flags %u\n", flags);
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(cudaChooseDevice(&value, nullptr));
    SHOW(cudaDeviceGetLimit(&size, cudaLimit(99)));
    SHOW(cudaDeviceSetLimit(cudaLimit(99), 1));
    for (int limit = 0; limit <= 6; limit++) {
        size = 0;
        const cudaError_t error = cudaDeviceGetLimit(&size, cudaLimit(limit));
        printf("limit %d: %s\n", limit, cudaGetErrorName(error));
        cudaGetLastError();
    }
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
    cudaDeviceGetLimit(&size, cudaLimitStackSize);
    printf("stack %zu\n", size);
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
    put<<<1, 1>>>(a);
    cudaDeviceSynchronize();
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 24));
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 25));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 25));

    SHOW(cudaHostAlloc(&b, 64, 0x100));
    SHOW(cudaHostRegister(host, sizeof host, 0x100));
    SHOW(cudaHostRegister(pinned, 64, 0));
    SHOW(cudaHostRegister(a, 64, 0));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaHostUnregister(nullptr));
    SHOW(cudaHostGetDevicePointer(&b, pinned, 1));
    SHOW(cudaMallocPitch(&b, &pitch, 0, 4));
    SHOW(cudaMallocPitch(&b, nullptr, 4, 4));
    SHOW(cudaMallocAsync(&b, 0, stream));
    SHOW(cudaMallocAsync(&b, size_t(1) << 50, stream));
    SHOW(cudaFreeAsync(host, stream));
    SHOW(cudaFreeAsync(nullptr, stream));
    SHOW(cudaMemGetInfo(nullptr, &size));
    SHOW(cudaPointerGetAttributes(nullptr, a));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 1));
    cudaDeviceGetDefaultMemPool(&pool, 0);
    SHOW(cudaMemPoolTrimTo(nullptr, 0));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));

    SHOW(cudaMemcpyToSymbol(table, host, 4, 32));
    SHOW(cudaMemcpyToSymbol(table, host, 0, 64));
    SHOW(cudaMemcpyFromSymbol(host, table, 64));
    SHOW(cudaGetSymbolSize(&size, host));
    SHOW(cudaMemcpy2D(a, 4, host, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(a, 16, host, 16, 0, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(a, 4, 0, 16, 1));
    SHOW(cudaMemcpy3D(nullptr));
    cudaMemcpy3DParms empty{};
    SHOW(cudaMemcpy3D(&empty));
    SHOW(cudaMemcpyPeer(a, 0, a + 32, 1, 4));

    SHOW(cudaEventCreateWithFlags(&fresh, 0x100));
    SHOW(cudaEventCreateWithFlags(&fresh, cudaEventInterprocess));
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventCreate(&fresh);
    SHOW(cudaEventQuery(fresh));
    SHOW(cudaEventSynchronize(fresh));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaEventElapsedTime(&ms, fresh, fresh));
    SHOW(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(stream, fresh, 8));
    SHOW(cudaStreamWaitEvent(stream, nullptr));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
    SHOW(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(7)));

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    put<<<1, 32, 0, stream>>>(a);
    cudaStreamEndCapture(stream, &graph);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(a, 0, 4, stream);
    cudaStreamEndCapture(stream, &other);
    cudaGraphInstantiate(&runnable, graph, 0);
    SHOW(cudaGraphExecUpdate(runnable, other, &info));
    printf("update %d\n", info.result);
    SHOW(cudaGraphLaunch(nullptr, stream));
    SHOW(cudaGraphDestroy(nullptr));
    SHOW(cudaGraphInstantiate(&runnable, nullptr, 0));

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&b, 128, stream);
    put<<<1, 32, 0, stream>>>(b);
    cudaStreamEndCapture(stream, &graph);
    SHOW(cudaGraphGetNodes(graph, nullptr, &size));
    printf("nodes %zu\n", size);
    SHOW(cudaGraphClone(&other, graph));
    SHOW(cudaGraphInstantiate(&runnable, graph, 0));
    SHOW(cudaGraphLaunch(runnable, stream));
    SHOW(cudaGraphLaunch(runnable, stream));
    SHOW(cudaFreeAsync(b, stream));
    SHOW(cudaGraphLaunch(runnable, stream));
    SHOW(cudaFree(b));

    SHOW(cudaFuncSetAttribute(put, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(put, cudaFuncAttribute(99), 0));
    SHOW(cudaFuncSetCacheConfig(put, cudaFuncCache(9)));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, put, 2048, 0));
    printf("blocks %d\n", value);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&value, put, 32, 0, 4));
    SHOW(cudaLaunchKernel((void*)host, 1, 1, nullptr, 0, stream));
    cudaFuncAttributes attributes;
    SHOW(cudaFuncGetAttributes(&attributes, (void*)host));
}
