// Every way to launch a kernel. The arguments are gathered here, so that a launch is one message.
#include "simulator/client/connection.h"

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

using namespace warpwise;
using namespace warpwise::client;
using protocol::LaunchCall;

namespace {

// <<<...>>> pushes its numbers, evaluates the kernel's arguments, which may launch too, and pops them.
struct Configuration {
    dim3 grid, block;
    size_t sharedBytes;
    cudaStream_t stream;
    protocol::HostTrace trace; // taken at the push, since the launch itself comes by way of the kernel's own line
};

thread_local std::vector<Configuration>* pushed = nullptr; // never freed: a destructor may launch during exit
thread_local std::optional<protocol::HostTrace> poppedTrace;

// None for what is no kernel, which the launch itself then reports.
std::span<const uint32_t> parameterSizesOf(const void* kernel, const protocol::HostTrace& trace) {
    static auto& known = *new std::map<const void*, std::vector<uint32_t>>();
    static std::mutex mutex;
    {
        const std::lock_guard lock(mutex);
        if (const auto found = known.find(kernel); found != known.end()) return found->second;
    }
    std::vector<uint32_t> sizes(protocol::mostKernelParameters);
    uint32_t count = 0;
    if (remote::getParameterSizes.from(trace, kernel, &count, sizes.data()) != cudaSuccess) return {};
    const std::lock_guard lock(mutex);
    return known.try_emplace(kernel, sizes.begin(), sizes.begin() + count).first->second;
}

cudaError_t launch(Remote<void(LaunchCall)> remoteLaunch, LaunchCall call, void** arguments) {
    const std::optional<protocol::HostTrace> chevrons = std::exchange(poppedTrace, std::nullopt);
    const protocol::HostTrace trace = chevrons ? *chevrons : captureTrace();
    std::string bytes;
    for (const uint32_t size : parameterSizesOf(call.kernel, trace)) {
        if (arguments != nullptr) bytes.append(static_cast<const char*>(*arguments++), size);
    }
    call.isSilent = chevrons.has_value();
    call.arguments = bytes;
    return noteError(remoteLaunch.from(trace, call));
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    if (pushed == nullptr) pushed = new std::vector<Configuration>();
    pushed->push_back({grid, block, sharedBytes, stream, captureTrace()});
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
    return cudaLaunchKernel(kernel, grid, block, args, sharedMem, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                             cudaStream_t stream) {
    return launch(remote::cudaLaunchKernel, {func, gridDim, blockDim, sharedMem, stream}, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                                        cudaStream_t stream) {
    return launch(remote::cudaLaunchCooperativeKernel, {func, gridDim, blockDim, sharedMem, stream, true}, args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
    if (config == nullptr) return noteError(cudaErrorInvalidValue);
    LaunchCall call{func, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
        if (attribute.id == cudaLaunchAttributeClusterDimension)
            remote::reportUnsupported("a launch with thread block clusters");
        call.isCooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
    }
    return launch(remote::cudaLaunchKernelExC, call, args);
}

EXPORTED int cuLaunchKernel(const void* function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                            unsigned blockY, unsigned blockZ, unsigned sharedBytes, cudaStream_t stream,
                            void** arguments, void**) {
    return launch(remote::cuLaunchKernel,
                  {function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, stream}, arguments);
}
