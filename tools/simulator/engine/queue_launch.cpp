#include "simulator/checkers/wording.h"
#include "simulator/engine/kernels.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace warpwise::engine {
namespace {

namespace limits = machine::limits;

struct Objection {
    cudaError_t error;
    std::string reason;
    std::string advice;
};

std::optional<Objection> objectTo(const machine::LaunchRequest& request, const machine::Device& device) {
    constexpr cudaError_t badShape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    const machine::Kernel& kernel = *request.kernel;
    const auto [grid, block] = std::pair(request.grid, request.block);
    const uint64_t threads = block.count();
    if (threads == 0 || grid.count() == 0) {
        return Objection{badShape, fmt::format("it has no {}", threads == 0 ? "threads" : "blocks"),
                         block.x != 0 && grid.x != 0
                             ? "Is y or z 0? A dimension that you do not need is 1."
                             : "Did an integer division round down to 0, or is there nothing to do?"};
    }
    if (threads > limits::threadsPerBlock || block.x > limits::threadsPerBlock || block.y > limits::threadsPerBlock) {
        return Objection{badShape,
                         fmt::format("a block holds at most {} threads, not {}", limits::threadsPerBlock, threads),
                         "The order is <<<blocks, threads>>>. How many blocks of a smaller size would cover the work?"};
    }
    if (block.z > 64) return Objection{badShape, "a block is at most 64 threads deep in z", "Can the long side be x?"};
    if (grid.x > INT32_MAX || grid.y > 65535 || grid.z > 65535) {
        return Objection{badShape, "a grid has at most 2147483647 blocks in x, and 65535 in y and in z",
                         "Is a size negative, or can the long side be x?"};
    }
    if (threads > kernel.maxThreads) {
        return Objection{cudaErrorInvalidValue,
                         fmt::format("its __launch_bounds__ allow {} threads in a block", kernel.maxThreads),
                         "Which of the two numbers is right?"};
    }
    if (request.dynamicSharedBytes > kernel.maxDynamicSharedBytes) {
        return Objection{cudaErrorInvalidValue,
                         fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}",
                                     request.dynamicSharedBytes, kernel.maxDynamicSharedBytes),
                         "The third number in <<<...>>> is for one block. How much does one block need?"};
    }
    const uint64_t resident =
        uint64_t{blocksPerMultiprocessor(device, kernel, threads, request.dynamicSharedBytes)} * device.multiprocessors;
    if (request.cooperative && grid.count() > resident) {
        return Objection{cudaErrorCooperativeLaunchTooLarge, fmt::format("only {} such blocks fit at once", resident),
                         "Can each thread loop?"};
    }
    return std::nullopt;
}

} // namespace

unsigned blocksPerMultiprocessor(const machine::Device& device, const machine::Kernel& kernel, uint64_t threads,
                                 uint64_t dynamicSharedBytes) {
    constexpr uint64_t sharedGranule = 256;
    if (threads == 0 || threads > kernel.maxThreads || dynamicSharedBytes > kernel.maxDynamicSharedBytes) return 0;
    const uint64_t warps = (threads + machine::warpSize - 1) / machine::warpSize;
    const uint64_t granules = (kernel.staticSharedBytes + dynamicSharedBytes + sharedGranule - 1) / sharedGranule;
    return static_cast<unsigned>(std::min<uint64_t>(
        {limits::blocksPerMultiprocessor, device.threadsPerMultiprocessor / machine::warpSize / warps,
         limits::sharedBytesPerMultiprocessor / sharedGranule / std::max<uint64_t>(granules, 1)}));
}

void queueLaunch(Runtime& runtime, LaunchCall launch) {
    machine::LaunchRequest& request = launch.request;
    require(request.kernel != nullptr, cudaErrorInvalidResourceHandle);
    const machine::Kernel& kernel = *request.kernel;
    runtime.timeline.noteLaunch(kernel.name, [&] { return launch.trace.location(runtime.device.sources); });
    try {
        if (std::optional<Objection> objection = objectTo(request, runtime.device)) throw std::move(*objection);
        request.arguments.resize(kernel.parameterBytes);
        require(launch.arguments != nullptr || kernel.parameters.empty());
        for (size_t i = 0; i < kernel.parameters.size(); i++) {
            std::memcpy(&request.arguments[kernel.parameters[i].offset], launch.arguments[i],
                        kernel.parameters[i].size);
        }
        Work work;
        work.name = "the kernel " + kernel.name;
        work.isKernel = true;
        work.trace = launch.trace;
        work.run = [&runtime, request](const Work& self) { return runKernel(runtime, request, self); };
        try {
            runtime.submit(runtime.stream(launch.stream), std::move(work));
            runtime.latestRefusal.reset();
        } catch (const Refusal& refusal) {
            throw Objection{refusal.error, "its stream cannot take work",
                            "Has the stream been created, and not yet destroyed?"};
        }
    } catch (const Objection& objection) {
        const std::string message =
            fmt::format("{}<<<{}, {}>>> never ran: {}.", kernel.name, checkers::shapeOf(request.grid),
                        checkers::shapeOf(request.block), objection.reason);
        const machine::LocationId location = launch.trace.location(runtime.device.sources);
        runtime.latestRefusal = {
            checkers::Kind::failedLaunch, "refused launch", message, objection.advice, {location}, true};
        if (launch.isSilent) {
            runtime.log.suspect({checkers::Kind::failedLaunch,
                                 "failed launch",
                                 message + " The program did not ask, so nothing told it.",
                                 objection.advice + " cudaGetLastError() after a launch reports such a refusal.",
                                 {location}});
        }
        throw Refusal{objection.error};
    }
}

} // namespace warpwise::engine
