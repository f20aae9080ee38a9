// Launching a kernel, and asking about one.
#include "simulator/engine/api/api.h"
#include "simulator/engine/kernels.h"

namespace warpwise::engine {
namespace {

machine::Kernel& kernelOf(Runtime& runtime, const void* function) {
    machine::Kernel* kernel = runtime.modules.kernel(function);
    require(kernel != nullptr, function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
    return *kernel;
}

} // namespace

void api::cudaLaunchKernel(Runtime& runtime, protocol::LaunchCall call) {
    queueLaunch(runtime, call);
}

void api::cudaLaunchCooperativeKernel(Runtime& runtime, protocol::LaunchCall call) {
    queueLaunch(runtime, call);
}

void api::cudaLaunchKernelExC(Runtime& runtime, protocol::LaunchCall call) {
    queueLaunch(runtime, call);
}

void api::cuLaunchKernel(Runtime& runtime, protocol::LaunchCall call) {
    queueLaunch(runtime, call);
}

void api::cudaFuncGetAttributes(Runtime& runtime, HostPointer<cudaFuncAttributes> result, const void* function) {
    const machine::Kernel& kernel = kernelOf(runtime, function);
    const device::Profile& gpu = runtime.device.profile;
    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = kernel.staticSharedBytes;
    attributes.localSizeBytes = kernel.resources.stackBytes;
    attributes.numRegs = static_cast<int>(kernel.resources.registers);
    attributes.maxThreadsPerBlock =
        static_cast<int>(std::min<uint64_t>(kernel.maxThreads, device::largestBlock(gpu, kernel.resources.registers)));
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(kernel.maxDynamicSharedBytes);
    attributes.ptxVersion = attributes.binaryVersion = static_cast<int>(gpu.architecture());
    attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    result.set(attributes);
}

void api::cudaFuncSetAttribute(Runtime& runtime, const void* function, cudaFuncAttribute attribute, int value) {
    machine::Kernel& kernel = kernelOf(runtime, function);
    require(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize && attribute < cudaFuncAttributeMax);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
        require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && kernel.staticSharedBytes + value <=
                              runtime.device.profile[device::Attribute::sharedBytesPerBlockOnRequest],
            cudaErrorInvalidValue, "That is more shared memory than a block can have on this GPU.");
    kernel.maxDynamicSharedBytes = value;
}

void api::cudaFuncSetCacheConfig(Runtime& runtime, const void* function, cudaFuncCache config) {
    require(isAtMost(config, cudaFuncCachePreferEqual));
    kernelOf(runtime, function);
}

void api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Runtime& runtime, HostPointer<int> blocks,
                                                                 const void* function, int threads, size_t sharedBytes,
                                                                 unsigned flags) {
    require(threads > 0 && flags <= cudaOccupancyDisableCachingOverride);
    blocks.set(static_cast<int>(kernelOf(runtime, function).occupancy(runtime.device.profile, threads, sharedBytes)));
}

} // namespace warpwise::engine
