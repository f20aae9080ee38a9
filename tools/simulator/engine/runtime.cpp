#include "simulator/engine/runtime.h"

#include "simulator/checkers/wording.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <unistd.h>
#include <cstdio>
#include <iostream>

namespace warpwise::engine {
namespace {

constexpr int stoppedStatus = 70;
constexpr uintptr_t firstStreamHandle = uintptr_t{1} << 32;

// Registered before anything of the program's, so it runs after the program's own destructors have freed their memory.
__attribute__((constructor)) void startRuntime() {
    Runtime::instance();
    installSignalHandlers();
    on_exit([](int status, void*) { Runtime::instance().finishAtExit(status); }, nullptr);
}

} // namespace

Runtime& Runtime::instance() {
    static auto* const runtime = new Runtime();
    return *runtime;
}

Runtime::Runtime() {
    device.showsEveryLine = settings.traces;
    if (settings.multiprocessors > 0) device.multiprocessors = settings.multiprocessors;
    if (settings.threadsPerMultiprocessor >= machine::limits::threadsPerBlock)
        device.threadsPerMultiprocessor = settings.threadsPerMultiprocessor;
    if (!settings.countsCosts) checkers = checkers::makeAllCheckers();
}

cudaStream_t Runtime::handleOf(const Stream& stream) {
    return reinterpret_cast<cudaStream_t>(firstStreamHandle + stream.id * handleSpacing);
}

Stream& Runtime::stream(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy) return queue.defaultStream();
    if (handle == cudaStreamPerThread) {
        thread_local uint32_t own = 0;
        if (own == 0 || queue.findStream(own) == nullptr) own = queue.createStream(true).id;
        return *queue.findStream(own);
    }
    Stream* found = queue.findStream(
        static_cast<uint32_t>((reinterpret_cast<uintptr_t>(handle) - firstStreamHandle) / handleSpacing));
    require(found != nullptr && handleOf(*found) == handle, cudaErrorInvalidResourceHandle);
    return *found;
}

void Runtime::submit(Stream& stream, Work work) {
    // The default stream would wait for a stream that is only recording.
    for (auto& [id, other] : queue.streams()) {
        if (stream.id != 0 || !other.capture || !other.waitsForDefault) continue;
        other.capture->isInvalid = true;
        throw Refusal{cudaErrorStreamCaptureImplicit};
    }
    require(!stream.capture || !stream.capture->isInvalid, cudaErrorStreamCaptureInvalidated);
    queue.submit(stream, std::move(work));
}

void Runtime::wait(const Clock& moment) {
    require(!queue.isRunning(), cudaErrorNotPermitted); // from inside a callback
    timeline.noteWait(std::nullopt);
    queue.waitFor(moment);
    require(stickyError == cudaSuccess, stickyError);
}

void Runtime::wait(const Stream& stream) {
    if (stream.capture) stream.capture->isInvalid = true;
    require(!stream.capture, cudaErrorStreamCaptureUnsupported);
    timeline.noteWait(stream.id);
    wait(queue.tailOf(stream));
}

void Runtime::finishAtExit(int status) {
    const std::lock_guard lock(mutex);
    queue.runAll(); // for its findings; what it prints is lost, as on a GPU
    guard.lower();
    const bool isNormal = status == 0 && stickyError == cudaSuccess;
    for (const Work& work : queue.recent()) {
        if (!isNormal || !work.isKernel || queue.isKnownToHost(work)) continue;
        const machine::LocationId location = work.trace.location(device.sources);
        log.finding({checkers::Kind::missingSync,
                     "exit without waiting",
                     fmt::format("The program ended without waiting for {}{}.", work.name,
                                 work.result.onWait ? ", so what it printed was lost" : ", which may never have run"),
                     "A launch returns at once, before the work is done. What makes the host wait before main returns?",
                     {location}});
        break;
    }
    if (isNormal) allocations.reportLeaks();
    log.confirmSuspicions();
    if (status != 0 && latestRefusal && !log.hasErrors()) log.finding(*latestRefusal);
    closeLog();
}

void Runtime::stopProgram(checkers::Finding finding) {
    log.finding(std::move(finding));
    stop();
}

void Runtime::stopForOwnFault(const std::string& message) {
    log.failure(message);
    stop();
}

void Runtime::closeLog() {
    log.calls(callCounts);
    log.concurrency(queue.overlaps(), queue.hostThreads());
    if (timeline.isOn()) log.trace(timeline.record(device.sources));
}

void Runtime::stop() {
    log.confirmSuspicions();
    closeLog();
    std::cout.flush();
    std::fflush(stdout);
    _exit(stoppedStatus);
}

cudaError_t& lastError() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

cudaError_t call(const char* name, const std::function<void(Runtime&)>& body, AfterFault afterFault) {
    Runtime& runtime = Runtime::instance();
    const std::lock_guard lock(runtime.mutex);
    if (!std::string_view(name).starts_with("__")) runtime.callCounts[name]++;
    const bool isRecorded = runtime.timeline.beginCall(name, [&] { return runtime.here(); });
    cudaError_t error = afterFault == AfterFault::fails ? runtime.stickyError : cudaSuccess;
    try {
        if (error == cudaSuccess) body(runtime);
    } catch (const Refusal& refusal) {
        error = refusal.error;
    } catch (const std::bad_alloc&) {
        error = cudaErrorMemoryAllocation;
        if (runtime.queue.isRunning()) {
            runtime.stopProgram({checkers::Kind::limit,
                                 "out of memory",
                                 "Checking this program needs more memory than the machine has.",
                                 "Does it work with smaller arrays?",
                                 {runtime.here()}});
        }
    } catch (const ptx::SyntaxError& problem) {
        runtime.stopProgram({checkers::Kind::unsupported,
                             "unreadable device code",
                             fmt::format("The simulator cannot read this program's PTX: {}.", problem.what()),
                             "This is no verdict on your program. It may run on a GPU.",
                             {runtime.here()}});
    } catch (const std::exception& problem) {
        runtime.stopForOwnFault(fmt::format("{}: {}", name, problem.what()));
    }
    if (error != cudaSuccess && error != cudaErrorNotReady) lastError() = error;
    if (isRecorded)
        runtime.timeline.endCall(error == cudaSuccess ? "" : cudaGetErrorName(error), runtime.queue.knownToHost());
    runtime.guard.raise();
    return error;
}

} // namespace warpwise::engine
