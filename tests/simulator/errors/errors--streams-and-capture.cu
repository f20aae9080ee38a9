// Misused events, captures and kernel attributes.
#include <cstdio>
__global__ void idle() {}
__global__ void __launch_bounds__(64) small() {}
#define SHOW(call) do { printf("%-84s %s\n", #call, cudaGetErrorName(call)); cudaGetLastError(); } while (0)
int main() {
    cudaStream_t stream;
    cudaEvent_t plain, untimed;
    cudaGraph_t graph;
    float ms;
    int number;
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreate(&plain));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventSynchronize(plain));
    SHOW(cudaStreamWaitEvent(stream, plain));
    SHOW(cudaEventRecord(plain, stream));
    SHOW(cudaEventRecord(untimed, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaEventElapsedTime(&ms, plain, untimed));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    idle<<<1, 1>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaStreamEndCapture(stream, &graph));
    small<<<1, 128>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    idle<<<1, 1, 60000>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaLaunchKernel((const void*)&number, 1, 1, nullptr));
    SHOW(cudaLaunchCooperativeKernel((const void*)idle, 1000000, 1024, nullptr));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 7));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 2048, 0));
    printf("%d\n", number);
    SHOW(cudaDeviceSynchronize());
}
