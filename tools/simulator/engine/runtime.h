// The state behind the CUDA API for one program. It knows the program only as a Host, so a test can stand in for one.
#pragma once

#include "report/engine_settings.h"
#include "simulator/checkers/vector_clock.h"
#include "simulator/engine/allocations.h"
#include "simulator/engine/graph.h"
#include "simulator/engine/host_clock.h"
#include "simulator/engine/host_guard.h"
#include "simulator/engine/host_lines.h"
#include "simulator/engine/inspector.h"
#include "simulator/engine/log.h"
#include "simulator/engine/modules.h"
#include "simulator/engine/peers.h"
#include "simulator/engine/queue.h"
#include "simulator/engine/repeats.h"
#include "simulator/engine/timeline.h"
#include "simulator/engine/timings.h"
#include "simulator/engine/writers.h"

#include <atomic>

namespace warpwise::engine {

// Thrown inside a call to make it return an error.
struct Refusal {
    cudaError_t error;
    std::string reason{}; // where the error's own text says too little
    bool isReported = false;
};

inline Refusal reported(cudaError_t error) {
    return {error, {}, true};
}

inline void require(bool holds, cudaError_t error = cudaErrorInvalidValue, const char* reason = "") {
    if (!holds) throw Refusal{error, reason};
}

// Thrown out of every call once the program cannot go on.
struct Stopped {};

// What the files that the settings name hold.
struct Inputs {
    static Inputs readFor(const EngineSettings& settings);

    std::vector<std::string> ptx; // of each source
    device::ResourcesByKernel resources;
    std::string optimisedPtx{};
};

// Settings that change nothing here, but that a program may read back.
struct Preferences {
    unsigned deviceFlags = cudaDeviceMapHost;
    cudaFuncCache cacheConfig = cudaFuncCachePreferNone;
    std::map<cudaLimit, size_t> limits = {{cudaLimitPrintfFifoSize, 1 << 20},
                                          {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                          {cudaLimitMaxL2FetchGranularity, 64},
                                          {cudaLimitPersistingL2CacheSize, 0}};
};

// What cudaMallocArray makes. Its rows lie one after another.
struct CudaArray {
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
};

// It keeps no memory back, so its settings change nothing.
struct MemoryPool {
    int device = 0;
    std::set<int> peers{}; // whose kernels may touch its memory too
    std::map<cudaMemPoolAttr, uint64_t> attributes{};
    bool isDestroyed = false;
};

struct HostThread {
    int device = 0;
    cudaStreamCaptureMode captureMode = cudaStreamCaptureModeGlobal;
    std::map<int, uint32_t> ownStreams; // by device
};

class Runtime {
public:
    // Throws std::invalid_argument for an unknown GPU.
    Runtime(EngineSettings wanted, Inputs read, Host& program);

    const EngineSettings settings;
    Inputs inputs;
    Host& host;
    machine::Device device;
    Log log{settings, device.sources};
    Modules modules{device, {{}, &inputs.resources, settings.trustsLibraries}};
    Allocations allocations{*this};
    Queue queue{*this};
    Peers peers{*this};
    HostGuard guard{*this};
    HostClock hostClock{*this};
    HostLines hostLines{settings.program, device.sources};
    Timeline timeline{settings.traces};
    Timings timings{*this};
    Spreading spreading;
    Repeats repeats;
    Preferences preferences;
    std::optional<Writers> writers;
    Inspector* inspector = nullptr;

    std::map<uintptr_t, Event> events;
    std::map<uintptr_t, std::shared_ptr<Graph>> graphs;
    // A node is added by capturing a call on this stream, which the program never sees.
    Stream recorder{.id = UINT32_MAX};
    std::map<const void*, CudaArray> arrays;                                   // by address, which is also the handle
    std::map<uint64_t, std::pair<cudaResourceDesc, cudaTextureDesc>> textures; // as the program described them
    std::map<uintptr_t, MemoryPool> pools;
    std::map<int, uintptr_t> chosenPools; // of the devices that do not use their default ones
    std::map<uintptr_t, UserObject> userObjects;
    std::map<std::string_view, uint64_t> callCounts;
    uint64_t launches = 0;
    uint64_t workNumber = 0; // counts all that may change memory: each kernel, copy and so on, as it starts or resumes
    uint64_t snapshotBytes = 0; // that every Perturbation together has taken
    bool hasPrinted = false;
    checkers::Time raceClock = 0;
    std::optional<checkers::Finding> latestRefusal; // why, which CUDA's error code does not say
    cudaError_t stickyError = cudaSuccess;          // a kernel's fault, which every later call returns
    std::atomic<bool> timeIsUp = false;

    protocol::Caller caller; // of the call that is under way
    machine::LocationId locate(const HostTrace& trace) { return hostLines.locate(trace); }
    machine::LocationId here() { return locate(caller.trace); }
    // The function that the program called, which may be a library's that stands for this one.
    std::string_view nameOfCall(std::string_view served) const;
    HostThread& hostThread() { return hostThreads_[caller.thread]; }
    int currentDevice() { return hostThread().device; }
    void requireDevice(int number) const;

    uintptr_t newHandle() { return nextHandle_ += handleSpacing; }
    Stream& stream(cudaStream_t handle);
    static cudaStream_t handleOf(const Stream& stream);

    // A stream that is being captured only records it.
    void submit(Stream& stream, Work work);
    void refuseImplicitCapture(const Stream& stream);
    // Waits, then throws any fault that the work had.
    void wait(const Clock& moment);
    void wait(const Stream& stream);

    // Call now and then.
    void holdToLimits();
    void finishAtExit(bool succeeded);
    void closeLog(int signal, bool stoppedProgram = false);
    // For mistakes after which the program cannot go on.
    [[noreturn]] void stopProgram(checkers::Finding finding);
    [[noreturn]] void stopForDamagedClient();

private:
    static constexpr uintptr_t handleSpacing = 16;

    std::map<uint32_t, HostThread> hostThreads_;
    uintptr_t nextHandle_ = uintptr_t{1} << 40;
};

// Stops the program unless its GPU has the attribute, and names one that has.
void requireGpuWith(Runtime& runtime, device::Attribute attribute, std::string_view feature);

} // namespace warpwise::engine
