// Choosing, describing, waiting for and resetting the one simulated device.
#include "simulator/engine/api/api.h"

#include <cstdio>

using namespace warpwise::engine;
namespace limits = warpwise::machine::limits;

namespace {

// The clocks and the bus are nominal, so that a program's arithmetic on them works. Any other attribute is 0.
constexpr std::pair<cudaDeviceAttr, int> attributes[] = {
    {cudaDevAttrComputeCapabilityMajor, 7},
    {cudaDevAttrComputeCapabilityMinor, 5},
    {cudaDevAttrWarpSize, warpwise::machine::warpSize},
    {cudaDevAttrMaxThreadsPerBlock, limits::threadsPerBlock},
    {cudaDevAttrMaxBlocksPerMultiprocessor, limits::blocksPerMultiprocessor},
    {cudaDevAttrMaxBlockDimX, 1024},
    {cudaDevAttrMaxBlockDimY, 1024},
    {cudaDevAttrMaxBlockDimZ, 64},
    {cudaDevAttrMaxGridDimX, INT32_MAX},
    {cudaDevAttrMaxGridDimY, 65535},
    {cudaDevAttrMaxGridDimZ, 65535},
    {cudaDevAttrMaxSharedMemoryPerBlock, limits::sharedBytesPerBlock},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, limits::sharedBytesPerMultiprocessor},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, limits::sharedBytesPerMultiprocessor},
    {cudaDevAttrMaxRegistersPerBlock, 65536},
    {cudaDevAttrMaxRegistersPerMultiprocessor, 65536},
    {cudaDevAttrTotalConstantMemory, 65536},
    {cudaDevAttrMaxPitch, INT32_MAX},
    {cudaDevAttrTextureAlignment, 512},
    {cudaDevAttrL2CacheSize, 4 << 20},
    {cudaDevAttrClockRate, 1'000'000},
    {cudaDevAttrMemoryClockRate, 5'000'000},
    {cudaDevAttrGlobalMemoryBusWidth, 256},
    {cudaDevAttrAsyncEngineCount, 2},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 32},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {cudaDevAttrMemoryPoolsSupported, 1},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1}};

int attribute(cudaDeviceAttr wanted) {
    const warpwise::machine::Device& device = Runtime::instance().device;
    if (wanted == cudaDevAttrMultiProcessorCount) return static_cast<int>(device.multiprocessors);
    if (wanted == cudaDevAttrMaxThreadsPerMultiProcessor) return static_cast<int>(device.threadsPerMultiprocessor);
    for (const auto& [name, value] : attributes) {
        if (name == wanted) return value;
    }
    return 0;
}

void describe(cudaDeviceProp& device) {
    using P = cudaDeviceProp;
    static constexpr std::pair<int P::*, cudaDeviceAttr> numbers[] = {
        {&P::major, cudaDevAttrComputeCapabilityMajor},
        {&P::minor, cudaDevAttrComputeCapabilityMinor},
        {&P::multiProcessorCount, cudaDevAttrMultiProcessorCount},
        {&P::warpSize, cudaDevAttrWarpSize},
        {&P::maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
        {&P::maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
        {&P::maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor},
        {&P::regsPerBlock, cudaDevAttrMaxRegistersPerBlock},
        {&P::regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor},
        {&P::l2CacheSize, cudaDevAttrL2CacheSize},
        {&P::memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth},
        {&P::asyncEngineCount, cudaDevAttrAsyncEngineCount},
        {&P::concurrentKernels, cudaDevAttrConcurrentKernels},
        {&P::canMapHostMemory, cudaDevAttrCanMapHostMemory},
        {&P::unifiedAddressing, cudaDevAttrUnifiedAddressing},
        {&P::managedMemory, cudaDevAttrManagedMemory},
        {&P::concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess},
        {&P::cooperativeLaunch, cudaDevAttrCooperativeLaunch},
        {&P::streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported},
        {&P::memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported},
        {&P::hostRegisterSupported, cudaDevAttrHostRegisterSupported},
        {&P::globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported},
        {&P::localL1CacheSupported, cudaDevAttrLocalL1CacheSupported},
        {&P::canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem},
#if CUDART_VERSION < 13000
        {&P::clockRate, cudaDevAttrClockRate},
        {&P::memoryClockRate, cudaDevAttrMemoryClockRate},
        {&P::deviceOverlap, cudaDevAttrGpuOverlap},
#endif
    };
    static constexpr std::pair<size_t P::*, cudaDeviceAttr> sizes[] = {
        {&P::sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock},
        {&P::sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin},
        {&P::sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor},
        {&P::totalConstMem, cudaDevAttrTotalConstantMemory},
        {&P::memPitch, cudaDevAttrMaxPitch},
        {&P::textureAlignment, cudaDevAttrTextureAlignment}};

    device = {};
    std::snprintf(device.name, sizeof device.name, "Warpwise simulator");
    device.totalGlobalMem = limits::memoryBytes;
    for (const auto& [field, name] : numbers) device.*field = attribute(name);
    for (const auto& [field, name] : sizes) device.*field = attribute(name);
    for (int axis = 0; axis < 3; axis++) {
        device.maxThreadsDim[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
        device.maxGridSize[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
    }
}

template <class T>
cudaError_t answer(const char* name, T* place, T value, int device = 0) {
    return call(
        name,
        [&](Runtime&) {
            require(device == 0, cudaErrorInvalidDevice);
            result(place) = value;
        },
        AfterFault::works);
}

// Settings that change nothing here, but that a program may read back.
unsigned deviceFlags = cudaDeviceMapHost;
cudaFuncCache cacheConfig = cudaFuncCachePreferNone;
std::array<size_t, 2> stackAndPrintfLimits = {1024, size_t{1} << 20};

size_t& limitOf(Runtime& runtime, cudaLimit limit) {
    if (limit == cudaLimitMallocHeapSize) return runtime.device.heapLimit;
    require(limit == cudaLimitStackSize || limit == cudaLimitPrintfFifoSize, cudaErrorUnsupportedLimit);
    return stackAndPrintfLimits[limit];
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return answer(__func__, count, 1);
}

cudaError_t cudaGetDevice(int* device) {
    return answer(__func__, device, 0);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
    return answer(__func__, device, 0);
}

cudaError_t cudaSetDevice(int device) {
    return call(__func__, [&](Runtime&) { require(device == 0, cudaErrorInvalidDevice); }, AfterFault::works);
}

cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return cudaSetDevice(device);
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
    return answer(__func__, driverVersion, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
    return answer(__func__, runtimeVersion, CUDART_VERSION);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
    if (attr <= 0 || attr >= cudaDevAttrMax) return lastError() = cudaErrorInvalidValue;
    return answer(__func__, value, attribute(attr), device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
    cudaDeviceProp properties;
    describe(properties);
    return answer("cudaGetDeviceProperties", prop, properties, device);
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
    return answer(__func__, canAccessPeer, 0, device | peerDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return answer(__func__, &deviceFlags, flags | cudaDeviceMapHost);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return answer(__func__, flags, deviceFlags);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
    return answer(__func__, &cacheConfig, config);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
    return answer(__func__, pCacheConfig, cacheConfig);
}

EXPORTED cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return accept(__func__);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call(__func__, [&](Runtime& runtime) { limitOf(runtime, limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
    return call(__func__, [&](Runtime& runtime) { result(pValue) = limitOf(runtime, limit); });
}

cudaError_t cudaDeviceSynchronize() {
    return call(
        __func__,
        [](Runtime& runtime) {
            for (const auto& [id, stream] : runtime.queue.streams()) {
                if (stream.capture) runtime.wait(stream); // which refuses
            }
            runtime.wait(runtime.queue.everything());
        },
        AfterFault::works);
}

cudaError_t cudaDeviceReset() {
    return call(
        __func__,
        [](Runtime& runtime) {
            runtime.queue.waitFor(runtime.queue.everything());
            runtime.allocations.releaseAll();
            runtime.modules.resetVariables();
            std::erase_if(runtime.queue.streams(), [](const auto& entry) { return entry.first != 0; });
            runtime.events.clear();
            runtime.graphs.clear();
            runtime.stickyError = cudaSuccess;
        },
        AfterFault::works);
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}
#endif

EXPORTED cudaError_t cudaProfilerStart() {
    return accept(__func__);
}

EXPORTED cudaError_t cudaProfilerStop() {
    return accept(__func__);
}
