// Which calls a capture refuses, in each mode, and whether the capture survives them.
#include <cstdio>
#include <thread>

__global__ void put(int* p) { p[threadIdx.x] = 1; }

cudaStream_t stream, other;

template <class Call>
void during(cudaStreamCaptureMode mode, const char* text, Call call) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, mode);
    const cudaError_t error = call();
    printf("mode %d, %s: %s, then %s\n", mode, text, cudaGetErrorName(error), cudaGetErrorName(cudaStreamEndCapture(stream, &graph)));
    cudaGetLastError();
}

template <class Call>
cudaError_t elsewhere(Call call) {
    cudaError_t error;
    std::thread([&] { error = call(); }).join();
    return error;
}

#define DURING(...) during(mode, #__VA_ARGS__, [&] { return __VA_ARGS__; })

int main() {
    int *a, *b, *pinned, *spare, *sparePinned, host[32];
    static int registered[2048];
    size_t size;
    float ms;
    cudaEvent_t event, before;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaMalloc(&a, 128);
    cudaMallocHost(&pinned, 128);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaEventCreate(&before);
    cudaEventRecord(before, other);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    put<<<1, 32, 0, stream>>>(a);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph, 0);
    cudaDeviceSynchronize();

    for (auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed}) {
        cudaMalloc(&spare, 128);
        cudaMallocHost(&sparePinned, 128);
        DURING(cudaMalloc(&b, 128));
        DURING(elsewhere([&] { return cudaMalloc(&b, 128); }));
        DURING(cudaMallocPitch(&b, &size, 128, 2));
        DURING(cudaMallocHost(&b, 128));
        DURING(cudaFree(nullptr));
        DURING(cudaFree(spare));
        DURING(cudaFreeHost(sparePinned));
        DURING(cudaHostRegister(registered, sizeof registered, 0));
        DURING(cudaHostUnregister(registered));
        DURING(cudaMemcpy(a, host, 128, cudaMemcpyHostToDevice));
        DURING(cudaMemset(a, 0, 128));
        DURING(cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, stream));
        DURING(cudaMemcpyAsync(host, a, 128, cudaMemcpyDeviceToHost, stream));
        DURING(cudaMemcpyAsync(a, pinned, 128, cudaMemcpyHostToDevice, other));
        DURING(cudaMallocAsync(&b, 128, other));
        DURING(cudaFreeAsync(a, stream));
        DURING(cudaDeviceSynchronize());
        DURING(cudaStreamSynchronize(stream));
        DURING(cudaStreamSynchronize(other));
        DURING(cudaStreamQuery(other));
        DURING(cudaEventSynchronize(before));
        DURING(cudaEventQuery(before));
        DURING(cudaEventElapsedTime(&ms, before, before));
        DURING(cudaMemGetInfo(&size, &size));
        DURING(cudaDeviceSetLimit(cudaLimitStackSize, 1024));
        DURING(cudaStreamWaitEvent(stream, before));
        DURING(cudaEventRecord(event, stream), cudaEventQuery(event));
        DURING(cudaEventRecord(event, stream), cudaEventElapsedTime(&ms, before, event));
        DURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event));
        DURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), cudaMemsetAsync(a, 0, 4, other));
        DURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event));
        DURING(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
        DURING(cudaGraphLaunch(runnable, stream));
        DURING(cudaGraphLaunch(runnable, other));
        cudaDeviceSynchronize();
    }
    printf("afterwards: %s", cudaGetErrorName(cudaEventQuery(event)));
    printf(", %s", cudaGetErrorName(cudaEventSynchronize(event)));
    printf(", %s\n", cudaGetErrorName(cudaStreamWaitEvent(other, event)));
}
