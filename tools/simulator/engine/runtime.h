// The state behind the CUDA API, and the frame that every entry point runs in.
#pragma once

#include "simulator/checkers/checker.h"
#include "simulator/engine/allocations.h"
#include "simulator/engine/host_guard.h"
#include "simulator/engine/log.h"
#include "simulator/engine/modules.h"
#include "simulator/engine/queue.h"
#include "simulator/engine/timeline.h"

#include <driver_types.h>
#include <atomic>
#include <mutex>

namespace warpwise::engine {

// Thrown inside an entry point to make it return an error.
struct Refusal {
    cudaError_t error;
};

inline void require(bool holds, cudaError_t error = cudaErrorInvalidValue) {
    if (!holds) throw Refusal{error};
}

class Runtime {
public:
    // Never destroyed, since a program's own destructors make calls as it exits.
    static Runtime& instance();

    std::recursive_mutex mutex;
    const Settings settings;
    machine::Device device;
    Log log{settings, device.sources};
    Modules modules{device};
    Allocations allocations{*this};
    Queue queue{*this};
    HostGuard guard{*this};
    Timeline timeline{settings.traces};
    std::vector<std::unique_ptr<checkers::Checker>> checkers;

    std::map<uintptr_t, Event> events;
    std::map<uintptr_t, std::shared_ptr<Graph>> graphs;
    std::map<std::string_view, uint64_t> callCounts;
    uint64_t launches = 0;
    std::optional<checkers::Finding> latestRefusal; // why, which CUDA's error code does not say
    cudaError_t stickyError = cudaSuccess;          // a kernel's fault, which every later call returns

    // What a signal interrupts decides whose fault it is.
    enum class Doing : uint8_t { hostCode, kernel, copy };
    std::atomic<Doing> doing = Doing::hostCode;
    std::atomic<bool> timeIsUp = false;

    machine::LocationId here() { return HostTrace::capture().location(device.sources); }
    uintptr_t newHandle() { return nextHandle_ += handleSpacing; }
    Stream& stream(cudaStream_t handle);
    static cudaStream_t handleOf(const Stream& stream);

    void submit(Stream& stream, Work work);
    // Waits, then throws any fault that the work had.
    void wait(const Clock& moment);
    void wait(const Stream& stream);

    void finishAtExit(int status);
    // For mistakes after which the program cannot go on.
    [[noreturn]] void stopProgram(checkers::Finding finding);
    [[noreturn]] void stopForOwnFault(const std::string& message);

private:
    static constexpr uintptr_t handleSpacing = 16;

    Runtime();
    void closeLog();
    [[noreturn]] void stop();

    uintptr_t nextHandle_ = uintptr_t{1} << 40;
};

// The error that cudaGetLastError will return on this thread.
cudaError_t& lastError();

enum class AfterFault : uint8_t { fails, works };

// Runs an entry point's body under the lock, and turns what it throws into the call's result.
cudaError_t call(const char* name, const std::function<void(Runtime&)>& body,
                 AfterFault afterFault = AfterFault::fails);

void installSignalHandlers();

} // namespace warpwise::engine
