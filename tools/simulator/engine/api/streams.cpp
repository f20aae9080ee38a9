// Streams, events and host functions.
#include "simulator/engine/api/api.h"

#include <algorithm>

namespace warpwise::engine {
namespace {

constexpr int highestPriority = -5;

Event& eventOf(Runtime& runtime, cudaEvent_t handle) {
    const auto found = runtime.events.find(reinterpret_cast<uintptr_t>(handle));
    require(found != runtime.events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

void query(Runtime& runtime, const Clock& moment) {
    const bool isFinished = runtime.queue.query(moment);
    require(runtime.stickyError == cudaSuccess, runtime.stickyError);
    require(isFinished, cudaErrorNotReady);
}

void createStream(Runtime& runtime, HostPointer<cudaStream_t> handle, unsigned flags, int priority) {
    require(handle && flags <= cudaStreamNonBlocking);
    Stream& stream = runtime.queue.createStream(flags != cudaStreamNonBlocking);
    stream.priority = std::clamp(priority, highestPriority, 0);
    handle.set(Runtime::handleOf(stream));
}

void createEvent(Runtime& runtime, HostPointer<cudaEvent_t> handle, unsigned flags) {
    const uintptr_t id = runtime.newHandle();
    handle.set(reinterpret_cast<cudaEvent_t>(id));
    runtime.events[id].isTimed = (flags & cudaEventDisableTiming) == 0;
}

void queueHostFunction(Runtime& runtime, cudaStream_t stream, const protocol::command::CallBack& function) {
    Work work;
    work.name = "the host function";
    work.run = [&runtime, function](const Work& self) {
        runtime.queue.showResultsBefore(self.clock);
        runtime.host.callBack(function);
        return WorkResult();
    };
    runtime.submit(runtime.stream(stream), std::move(work));
}

} // namespace

void api::cudaStreamCreate(Runtime& runtime, HostPointer<cudaStream_t> pStream) {
    createStream(runtime, pStream, cudaStreamDefault, 0);
}

void api::cudaStreamCreateWithFlags(Runtime& runtime, HostPointer<cudaStream_t> pStream, unsigned flags) {
    createStream(runtime, pStream, flags, 0);
}

void api::cudaStreamCreateWithPriority(Runtime& runtime, HostPointer<cudaStream_t> pStream, unsigned flags,
                                       int priority) {
    createStream(runtime, pStream, flags, priority);
}

void api::cudaDeviceGetStreamPriorityRange(Runtime&, HostPointer<int> leastPriority,
                                           HostPointer<int> greatestPriority) {
    if (leastPriority) leastPriority.set(0);
    if (greatestPriority) greatestPriority.set(highestPriority);
}

void api::cudaStreamGetPriority(Runtime& runtime, cudaStream_t hStream, HostPointer<int> priority) {
    priority.set(runtime.stream(hStream).priority);
}

void api::cudaStreamGetFlags(Runtime& runtime, cudaStream_t hStream, HostPointer<unsigned> flags) {
    flags.set(runtime.stream(hStream).waitsForDefault ? cudaStreamDefault : cudaStreamNonBlocking);
}

void api::cudaStreamGetId(Runtime& runtime, cudaStream_t hStream, HostPointer<unsigned long long> streamId) {
    streamId.set(runtime.stream(hStream).id + 1);
}

void api::cudaStreamDestroy(Runtime& runtime, cudaStream_t stream) {
    require(runtime.stream(stream).id != 0, cudaErrorInvalidResourceHandle);
    runtime.queue.destroyStream(runtime.stream(stream));
}

void api::cudaStreamSynchronize(Runtime& runtime, cudaStream_t stream) {
    runtime.wait(runtime.stream(stream));
}

void api::cudaStreamQuery(Runtime& runtime, cudaStream_t stream) {
    const Stream& queried = runtime.stream(stream);
    if (queried.capture) runtime.wait(queried); // which refuses
    query(runtime, runtime.queue.tailOf(queried));
}

void api::cudaStreamWaitEvent(Runtime& runtime, cudaStream_t stream, cudaEvent_t event, unsigned) {
    Stream& waiting = runtime.stream(stream);
    const Event& awaited = eventOf(runtime, event);
    if (awaited.capture && !awaited.capture->isFinished) waiting.capture = awaited.capture;
    else waiting.clock.join(awaited.clock);
}

void api::cudaLaunchHostFunc(Runtime& runtime, cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    require(fn != nullptr);
    queueHostFunction(runtime, stream, {fn, nullptr, stream, userData});
}

void api::cudaStreamAddCallback(Runtime& runtime, cudaStream_t stream, cudaStreamCallback_t callback, void* userData,
                                unsigned) {
    require(callback != nullptr);
    queueHostFunction(runtime, stream, {nullptr, callback, stream, userData});
}

void api::cudaEventCreate(Runtime& runtime, HostPointer<cudaEvent_t> event) {
    createEvent(runtime, event, cudaEventDefault);
}

void api::cudaEventCreateWithFlags(Runtime& runtime, HostPointer<cudaEvent_t> event, unsigned flags) {
    createEvent(runtime, event, flags);
}

void api::cudaEventDestroy(Runtime& runtime, cudaEvent_t event) {
    require(runtime.events.erase(reinterpret_cast<uintptr_t>(event)) != 0, cudaErrorInvalidResourceHandle);
}

void api::cudaEventRecord(Runtime& runtime, cudaEvent_t event, cudaStream_t stream) {
    Event& recorded = eventOf(runtime, event);
    Stream& marked = runtime.stream(stream);
    recorded.capture = marked.capture;
    if (marked.capture) return;
    const bool isIdle = runtime.queue.pending().empty();
    recorded.time = std::make_shared<uint64_t>();
    Work work;
    work.run = [&runtime, time = recorded.time](const Work&) {
        *time = runtime.device.clock.advance(1);
        return WorkResult();
    };
    runtime.submit(marked, std::move(work));
    recorded.clock = marked.clock;
    if (isIdle) runtime.queue.runAll();
}

void api::cudaEventSynchronize(Runtime& runtime, cudaEvent_t event) {
    runtime.wait(eventOf(runtime, event).clock);
}

void api::cudaEventQuery(Runtime& runtime, cudaEvent_t event) {
    query(runtime, eventOf(runtime, event).clock);
}

void api::cudaEventElapsedTime(Runtime& runtime, HostPointer<float> ms, cudaEvent_t start, cudaEvent_t end) {
    require(static_cast<bool>(ms));
    const Event& first = eventOf(runtime, start);
    const Event& last = eventOf(runtime, end);
    require(first.time && last.time && first.isTimed && last.isTimed, cudaErrorInvalidResourceHandle);
    Clock both = first.clock;
    both.join(last.clock);
    if (!runtime.queue.hasRun(both)) {
        runtime.log.finding({FindingKind::missingSync,
                             "time read too early",
                             "The device had not yet reached one of these events, so there was no time to give.",
                             "Recording an event only queues it. Is cudaEventSynchronize missing before this line?",
                             {runtime.here()}});
    }
    query(runtime, both);
    ms.set(static_cast<float>(static_cast<int64_t>(*last.time - *first.time)) * 1e-6F);
    runtime.log.write(records::Timing{});
}

} // namespace warpwise::engine
