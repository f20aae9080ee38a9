// Launching a kernel, and asking about one.
#include "simulator/engine/api/api.h"
#include "simulator/engine/kernels.h"

#include <utility>

using namespace warpwise;
using namespace warpwise::engine;

namespace {

// <<<...>>> pushes its numbers, evaluates the kernel's arguments, which may launch too, and pops them.
struct Configuration {
    dim3 grid, block;
    size_t sharedBytes;
    cudaStream_t stream;
    HostTrace trace; // taken at the push, since the launch itself comes by way of the kernel's own line
};

thread_local std::vector<Configuration>* pushed = nullptr; // never freed: a destructor may launch during exit
thread_local std::optional<HostTrace> poppedTrace;

cudaError_t launch(const char* name, const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                   cudaStream_t stream, bool cooperative = false) {
    const std::optional<HostTrace> chevrons = std::exchange(poppedTrace, std::nullopt);
    return call(name, [&](Runtime& runtime) {
        const machine::LaunchRequest request{runtime.modules.kernel(function),
                                             {grid.x, grid.y, grid.z},
                                             {block.x, block.y, block.z},
                                             sharedBytes,
                                             {},
                                             cooperative};
        queueLaunch(runtime,
                    {request, arguments, stream, chevrons ? *chevrons : HostTrace::capture(), chevrons.has_value()});
    });
}

machine::Kernel& kernelOf(Runtime& runtime, const void* function) {
    machine::Kernel* kernel = runtime.modules.kernel(function);
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
    return *kernel;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    if (pushed == nullptr) pushed = new std::vector<Configuration>();
    pushed->push_back({grid, block, sharedBytes, stream, HostTrace::capture()});
    return 0;
}

EXPORTED cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
    if (pushed == nullptr || pushed->empty()) return lastError() = cudaErrorMissingConfiguration;
    const Configuration& configuration = pushed->back();
    *grid = configuration.grid;
    *block = configuration.block;
    *sharedBytes = configuration.sharedBytes;
    *static_cast<cudaStream_t*>(stream) = configuration.stream;
    poppedTrace = configuration.trace;
    pushed->pop_back();
    return cudaSuccess;
}

// A kernel's handle is its host function's address.
EXPORTED cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
    *kernel = function;
    return cudaSuccess;
}

EXPORTED cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t sharedMem,
                                        cudaStream_t stream) {
    return launch("cudaLaunchKernel", kernel, grid, block, args, sharedMem, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                             cudaStream_t stream) {
    return launch(__func__, func, gridDim, blockDim, args, sharedMem, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                                        cudaStream_t stream) {
    return launch(__func__, func, gridDim, blockDim, args, sharedMem, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
    if (config == nullptr) return lastError() = cudaErrorInvalidValue;
    bool cooperative = false;
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
        if (attribute.id == cudaLaunchAttributeClusterDimension)
            warpwiseUnsupported("a launch with thread block clusters");
        cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
    }
    return launch(__func__, func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes, config->stream,
                  cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
    return call(__func__, [&](Runtime& runtime) {
        const machine::Kernel& kernel = kernelOf(runtime, func);
        cudaFuncAttributes& attributes = result(attr) = {};
        attributes.sharedSizeBytes = kernel.staticSharedBytes;
        attributes.maxThreadsPerBlock = static_cast<int>(kernel.maxThreads);
        attributes.maxDynamicSharedSizeBytes = static_cast<int>(kernel.maxDynamicSharedBytes);
        attributes.numRegs = 32; // only ptxas knows; this many never limits occupancy
        attributes.ptxVersion = attributes.binaryVersion = 75;
        attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
    return call(__func__, [&](Runtime& runtime) {
        machine::Kernel& kernel = kernelOf(runtime, func);
        if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        require(value >= 0 && kernel.staticSharedBytes + value <= machine::limits::sharedBytesPerMultiprocessor);
        kernel.maxDynamicSharedBytes = value;
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache) {
    return call(__func__, [&](Runtime& runtime) { kernelOf(runtime, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func, int blockSize,
                                                                   size_t dynamicSMemSize, unsigned) {
    return call(__func__, [&](Runtime& runtime) {
        require(blockSize > 0);
        result(numBlocks) = static_cast<int>(
            blocksPerMultiprocessor(runtime.device, kernelOf(runtime, func), blockSize, dynamicSMemSize));
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize, dynamicSMemSize, 0);
}
