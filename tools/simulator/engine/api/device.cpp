// Choosing, describing, waiting for and resetting the one simulated device.
#include "simulator/engine/api/api.h"
#include "simulator/engine/api/properties.h"

#include <bit>

namespace warpwise::engine {
namespace {

void requireOurs(int device) {
    require(device == 0, cudaErrorInvalidDevice);
}

size_t& limitOf(Runtime& runtime, cudaLimit limit) {
    if (limit == cudaLimitMallocHeapSize) return runtime.device.heapLimit;
    if (limit == cudaLimitStackSize) return runtime.device.stackLimit;
    require(isAtMost(limit, cudaLimitPersistingL2CacheSize));
    require(runtime.preferences.limits.contains(limit), cudaErrorUnsupportedLimit);
    return runtime.preferences.limits[limit];
}

} // namespace

void api::cudaGetDeviceCount(Runtime&, HostPointer<int> count) {
    count.set(1);
}

void api::cudaGetDevice(Runtime&, HostPointer<int> device) {
    device.set(0);
}

void api::cudaChooseDevice(Runtime&, HostPointer<int> device, HostPointer<const cudaDeviceProp> wanted) {
    require(static_cast<bool>(wanted));
    device.set(0);
}

void api::cudaSetDevice(Runtime&, int device) {
    requireOurs(device);
}

void api::cudaDriverGetVersion(Runtime&, HostPointer<int> version) {
    version.set(CUDART_VERSION);
}

void api::cudaRuntimeGetVersion(Runtime&, HostPointer<int> version) {
    version.set(CUDART_VERSION);
}

void api::cudaDeviceGetAttribute(Runtime& runtime, HostPointer<int> value, cudaDeviceAttr attribute, int device) {
    const auto& attributes = runtime.device.profile.attributes;
    require(attribute > 0 && attribute < cudaDevAttrMax);
    requireOurs(device);
    const std::optional<int> known = attributes.at(attribute);
    if (!known) reportUnsupported(runtime, "cudaDeviceGetAttribute for attribute " + std::to_string(attribute));
    value.set(known.value_or(0));
}

void api::cudaGetDeviceProperties(Runtime& runtime, HostPointer<cudaDeviceProp> properties, int device) {
    requireOurs(device);
    properties.set(propertiesOf(runtime.device));
}

void api::cudaDeviceCanAccessPeer(Runtime&, HostPointer<int> canAccess, int device, int peer) {
    requireOurs(device | peer);
    canAccess.set(0);
}

void api::cudaSetDeviceFlags(Runtime& runtime, unsigned flags) {
    require(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
    runtime.preferences.deviceFlags = flags | cudaDeviceMapHost;
}

void api::cudaGetDeviceFlags(Runtime& runtime, HostPointer<unsigned> flags) {
    flags.set(runtime.preferences.deviceFlags);
}

void api::cudaDeviceSetCacheConfig(Runtime& runtime, cudaFuncCache config) {
    require(isAtMost(config, cudaFuncCachePreferEqual));
    runtime.preferences.cacheConfig = config;
}

void api::cudaDeviceGetCacheConfig(Runtime& runtime, HostPointer<cudaFuncCache> config) {
    config.set(runtime.preferences.cacheConfig);
}

void api::cudaDeviceSetLimit(Runtime& runtime, cudaLimit limit, size_t value) {
    constexpr size_t largestFetch = 128;
    constexpr size_t stackAlignment = 16;
    refuseDuringCapture(runtime);
    size_t& setting = limitOf(runtime, limit);
    runtime.queue.runAll();
    require(limit != cudaLimitMallocHeapSize || !runtime.device.hasUsedHeap, cudaErrorInvalidValue,
            "The heap's size is fixed once a kernel has used it. Can this come before the first launch?");
    require(limit != cudaLimitPrintfFifoSize || !runtime.hasPrinted, cudaErrorInvalidValue,
            "The buffer's size is fixed once a kernel has printed. Can this come before the first launch?");
    require(limit != cudaLimitStackSize || value <= machine::limits::localBytesPerThread);
    require(limit != cudaLimitMaxL2FetchGranularity || value <= largestFetch);
    setting = limit == cudaLimitStackSize ? machine::roundUp(value, stackAlignment) : value;
}

void api::cudaDeviceGetLimit(Runtime& runtime, HostPointer<size_t> value, cudaLimit limit) {
    value.set(limitOf(runtime, limit));
}

void api::cudaDeviceSynchronize(Runtime& runtime) {
    for (const auto& [id, stream] : runtime.queue.streams()) {
        if (stream.capture) runtime.wait(stream); // which refuses
    }
    runtime.wait(runtime.queue.everything());
}

void api::cudaDeviceReset(Runtime& runtime) {
    require(!runtime.queue.isRunning(), cudaErrorNotPermitted);
    runtime.queue.waitFor(runtime.queue.everything());
    runtime.allocations.releaseAll();
    runtime.modules.resetVariables();
    std::erase_if(runtime.queue.streams(), [](const auto& entry) { return entry.first != 0; });
    runtime.queue.defaultStream().branches.clear();
    runtime.hasPrinted = runtime.device.hasUsedHeap = false;
    runtime.events.clear();
    runtime.graphs.clear();
    runtime.arrays.clear();
    runtime.device.textures->clear();
    runtime.stickyError = cudaSuccess;
}

// Once the program has seen an error, a refused launch is no longer a silent one.
void api::cudaGetLastError(Runtime& runtime, cudaError_t lastError) {
    if (lastError != cudaSuccess) runtime.log.dropSuspicions();
}

void api::cudaPeekAtLastError(Runtime& runtime, cudaError_t lastError) {
    cudaGetLastError(runtime, lastError);
}

// These are only hints to a real GPU.
void api::cudaDeviceSetSharedMemConfig(Runtime&) {}
void api::cudaProfilerStart(Runtime&) {}
void api::cudaProfilerStop(Runtime&) {}

} // namespace warpwise::engine
