// The runtime API, apart from launches. Most of it is generated: each function sends its arguments as they are.
#include "simulator/client/connection.h"
#include "simulator/protocol/errors.h"

#include <utility>

using namespace warpwise;
using namespace warpwise::client;

namespace {

template <class Function>
struct ParametersOf;
template <class... Parameters>
struct ParametersOf<cudaError_t(Parameters...)> {
    template <size_t Index>
    using At = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

} // namespace

// clang-format off
#define DECLARED(name, i) ParametersOf<decltype(name)>::At<i> a##i
#define PASSED(name, i) a##i
#define LIST_0(each, name)
#define LIST_1(each, name) each(name, 0)
#define LIST_2(each, name) LIST_1(each, name), each(name, 1)
#define LIST_3(each, name) LIST_2(each, name), each(name, 2)
#define LIST_4(each, name) LIST_3(each, name), each(name, 3)
#define LIST_5(each, name) LIST_4(each, name), each(name, 4)
#define LIST_6(each, name) LIST_5(each, name), each(name, 5)
#define LIST_7(each, name) LIST_6(each, name), each(name, 6)
#define LIST_8(each, name) LIST_7(each, name), each(name, 7)
#define LIST_9(each, name) LIST_8(each, name), each(name, 8)
#define FORWARD(name, count, ...) \
    cudaError_t name(LIST_##count(DECLARED, name)) { \
        return noteError(Remote<decltype(name)>{protocol::CallId::name}(LIST_##count(PASSED, name))); \
    }

// Under --default-stream per-thread, the toolkit's header gives most calls one of these two endings.
#define PER_THREAD(name, count, ...) \
    EXPORTED cudaError_t name##_ptsz(LIST_##count(DECLARED, name)) { \
        const PerThreadDefault ownStream; \
        return name(LIST_##count(PASSED, name)); \
    } \
    EXPORTED decltype(name##_ptsz) name##_ptds __attribute__((alias(#name "_ptsz")));
// clang-format on

WARPWISE_FORWARDED_CALLS(FORWARD) // NOLINT(readability-inconsistent-declaration-parameter-name)

WARPWISE_FORWARDED_CALLS(PER_THREAD)
PER_THREAD(cudaLaunchKernel, 6)
PER_THREAD(cudaLaunchCooperativeKernel, 6)
PER_THREAD(cudaLaunchKernelExC, 3)
PER_THREAD(cudaMallocFromPoolAsync, 4)

cudaError_t cudaGetLastError() {
    remote::cudaGetLastError(lastError());
    return std::exchange(lastError(), cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    remote::cudaPeekAtLastError(lastError());
    return lastError();
}

const char* cudaGetErrorName(cudaError_t error) {
    return protocol::textOf(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
    return protocol::textOf(error).text;
}

// The toolkit's public header does not always declare these.
EXPORTED cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return noteError(remote::cudaDeviceSetSharedMemConfig());
}

EXPORTED cudaError_t cudaProfilerStart() {
    return noteError(remote::cudaProfilerStart());
}

EXPORTED cudaError_t cudaProfilerStop() {
    return noteError(remote::cudaProfilerStop());
}

// CUDA 13 gave the plain names to what CUDA 12 calls _v2.
#if CUDART_VERSION >= 13000
#define WITH_LOCATION(name) name
#define EDGE_DATA(type) type,
PER_THREAD(cudaMemPrefetchAsync, 5)
#else
#define EDGE_DATA(type)
PER_THREAD(cudaMemPrefetchAsync, 4)
#define WITH_LOCATION(name) name##_v2

cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice, cudaStream_t) {
    return noteError(remote::cudaMemPrefetchAsync(devPtr, count, dstDevice == 0 || dstDevice == cudaCpuDeviceId));
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise, int) {
    return noteError(remote::cudaMemAdvise(devPtr, count));
}

cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}
#endif

cudaError_t WITH_LOCATION(cudaMemPrefetchAsync)(const void* devPtr, size_t count, cudaMemLocation location, unsigned,
                                                cudaStream_t) {
    return noteError(
        remote::cudaMemPrefetchAsync(devPtr, count, location.type != cudaMemLocationTypeDevice || location.id == 0));
}

cudaError_t WITH_LOCATION(cudaMemAdvise)(const void* devPtr, size_t count, cudaMemoryAdvise, cudaMemLocation) {
    return noteError(remote::cudaMemAdvise(devPtr, count));
}

// An edge that lets a kernel start early is taken as an ordinary one.
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     EDGE_DATA(const cudaGraphEdgeData*) size_t numDependencies) {
    return noteError(remote::cudaGraphAddDependencies(graph, from, to, numDependencies));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        EDGE_DATA(const cudaGraphEdgeData*) size_t numDependencies) {
    return noteError(remote::cudaGraphRemoveDependencies(graph, from, to, numDependencies));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              EDGE_DATA(cudaGraphEdgeData*) size_t* numEdges) {
    return noteError(remote::cudaGraphGetEdges(graph, from, to, numEdges));
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
    return {x, y, z, w, f};
}

// The rest are other spellings of calls above.

cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
    return cudaDeviceGetDefaultMemPool(memPool, device);
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t, cudaStream_t stream) {
    return cudaMallocAsync(ptr, size, stream);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize, dynamicSMemSize, 0);
}
