// Streams, events and host functions.
#include "simulator/engine/api/api.h"

#include <algorithm>

using namespace warpwise;
using namespace warpwise::engine;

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

cudaError_t createStream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
    return call(name, [&](Runtime& runtime) {
        require(handle != nullptr && flags <= cudaStreamNonBlocking);
        Stream& stream = runtime.queue.createStream(flags != cudaStreamNonBlocking);
        stream.priority = std::clamp(priority, highestPriority, 0);
        *handle = Runtime::handleOf(stream);
    });
}

cudaError_t createEvent(const char* name, cudaEvent_t* handle, unsigned flags) {
    return call(name, [&](Runtime& runtime) {
        const uintptr_t id = runtime.newHandle();
        result(handle) = reinterpret_cast<cudaEvent_t>(id);
        runtime.events[id].isTimed = (flags & cudaEventDisableTiming) == 0;
    });
}

cudaError_t queueHostFunction(const char* name, cudaStream_t stream, const std::function<void()>& function) {
    return call(name, [&](Runtime& runtime) {
        Work work;
        work.name = "the host function";
        work.run = [&runtime, function](const Work& self) {
            runtime.queue.showResultsBefore(self.clock);
            function();
            return WorkResult();
        };
        runtime.submit(runtime.stream(stream), std::move(work));
    });
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    return createStream(__func__, pStream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
    return createStream(__func__, pStream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
    return createStream(__func__, pStream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
    if (leastPriority != nullptr) *leastPriority = 0;
    if (greatestPriority != nullptr) *greatestPriority = highestPriority;
    return accept(__func__);
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
    return call(__func__, [&](Runtime& runtime) { result(priority) = runtime.stream(hStream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
    return call(__func__, [&](Runtime& runtime) {
        result(flags) = runtime.stream(hStream).waitsForDefault ? cudaStreamDefault : cudaStreamNonBlocking;
    });
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
    return call(__func__, [&](Runtime& runtime) { result(streamId) = runtime.stream(hStream).id + 1; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call(__func__, [&](Runtime& runtime) {
        require(runtime.stream(stream).id != 0, cudaErrorInvalidResourceHandle);
        runtime.queue.destroyStream(runtime.stream(stream));
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call(__func__, [&](Runtime& runtime) { runtime.wait(runtime.stream(stream)); }, AfterFault::works);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call(__func__, [&](Runtime& runtime) {
        const Stream& queried = runtime.stream(stream);
        if (queried.capture) runtime.wait(queried); // which refuses
        query(runtime, runtime.queue.tailOf(queried));
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return call(__func__, [&](Runtime& runtime) {
        Stream& waiting = runtime.stream(stream);
        const Event& awaited = eventOf(runtime, event);
        if (awaited.capture && !awaited.capture->isFinished) waiting.capture = awaited.capture;
        else waiting.clock.join(awaited.clock);
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    if (fn == nullptr) return lastError() = cudaErrorInvalidValue;
    return queueHostFunction(__func__, stream, [=] { fn(userData); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned) {
    if (callback == nullptr) return lastError() = cudaErrorInvalidValue;
    return queueHostFunction(__func__, stream, [=] { callback(stream, cudaSuccess, userData); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return createEvent(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return createEvent(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call(__func__, [&](Runtime& runtime) {
        require(runtime.events.erase(reinterpret_cast<uintptr_t>(event)) != 0, cudaErrorInvalidResourceHandle);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call(__func__, [&](Runtime& runtime) {
        Event& recorded = eventOf(runtime, event);
        Stream& marked = runtime.stream(stream);
        recorded.capture = marked.capture;
        if (marked.capture) return;
        const bool isIdle = runtime.queue.pending().empty();
        recorded.steps = std::make_shared<uint64_t>();
        Work work;
        work.run = [&runtime, steps = recorded.steps](const Work&) {
            *steps = ++runtime.device.steps;
            return WorkResult();
        };
        runtime.submit(marked, std::move(work));
        recorded.clock = marked.clock;
        if (isIdle) runtime.queue.runAll();
    });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call(__func__, [&](Runtime& runtime) { runtime.wait(eventOf(runtime, event).clock); }, AfterFault::works);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call(__func__, [&](Runtime& runtime) { query(runtime, eventOf(runtime, event).clock); });
}

// A step counts as a nanosecond, so that the answer is the same on every machine. It is no GPU's time.
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return call(__func__, [&](Runtime& runtime) {
        require(ms != nullptr);
        const Event& first = eventOf(runtime, start);
        const Event& last = eventOf(runtime, end);
        require(first.steps && last.steps && first.isTimed && last.isTimed, cudaErrorInvalidResourceHandle);
        Clock both = first.clock;
        both.join(last.clock);
        if (!runtime.queue.hasRun(both)) {
            runtime.log.finding({checkers::Kind::missingSync,
                                 "time read too early",
                                 "The device had not yet reached one of these events, so there was no time to give.",
                                 "Recording an event only queues it. Is cudaEventSynchronize missing before this line?",
                                 {runtime.here()}});
        }
        query(runtime, both);
        *ms = static_cast<float>(static_cast<int64_t>(*last.steps - *first.steps)) * 1e-6F;
        runtime.log.timing();
    });
}
