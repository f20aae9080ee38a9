#include "simulator/engine/runtime.h"

#include "simulator/checkers/wording.h"

#include <fmt/format.h>
#include <fstream>
#include <utility>

namespace warpwise::engine {
namespace {

constexpr uintptr_t firstStreamHandle = uintptr_t{1} << 32;
constexpr uint64_t memoryOfAnExercise = uint64_t{4} << 30;

device::Profile profileFor(const EngineSettings& settings) {
    const device::Profile* named =
        settings.gpu.empty() ? &device::defaultProfile() : device::profileNamed(settings.gpu);
    if (named == nullptr) throw std::invalid_argument("there is no GPU named " + settings.gpu);
    if (settings.gpus < 1 || settings.gpus > mostGpus) throw std::invalid_argument("it cannot play that many GPUs");
    device::Profile gpu = *named;
    if (settings.isGraded()) gpu.memoryBytes = std::min(gpu.memoryBytes, memoryOfAnExercise);
    if (settings.multiprocessors > 0) gpu.set(device::Attribute::multiprocessors, settings.multiprocessors);
    if (std::cmp_greater_equal(settings.threadsPerMultiprocessor, gpu[device::Attribute::threadsPerBlock]))
        gpu.set(device::Attribute::threadsPerMultiprocessor, settings.threadsPerMultiprocessor);
    return gpu;
}

std::string textOfFile(const std::string& path) {
    std::string text;
    std::getline(std::ifstream(path), text, '\0');
    return text;
}

} // namespace

Inputs Inputs::readFor(const EngineSettings& settings) {
    Inputs inputs;
    std::istringstream paths(settings.ptxPath);
    for (std::string path; std::getline(paths, path);) inputs.ptx.push_back(textOfFile(path));
    if (!settings.resourcesPath.empty()) inputs.resources = device::readResources(textOfFile(settings.resourcesPath));
    if (!settings.optimisedPtxPath.empty()) inputs.optimisedPtx = textOfFile(settings.optimisedPtxPath);
    return inputs;
}

Runtime::Runtime(EngineSettings wanted, Inputs read, Host& program)
    : settings(std::move(wanted)),
      inputs(std::move(read)),
      host(program),
      device(profileFor(settings), machine::AddressSpace(&program)) {
    device.showsEveryLine = settings.traces;
    device.dropsProducts = settings.dropsProducts;
    if (settings.recordsWriters) writers.emplace(*this);
    if (settings.profiles) device.memory.takeAllAsWritten();
}

std::string_view Runtime::nameOfCall(std::string_view served) const {
    const std::string_view alias(caller.alias.data(), strnlen(caller.alias.data(), caller.alias.size()));
    return alias.empty() ? served : alias;
}

void Runtime::requireDevice(int number) const {
    if (number >= 0 && number < settings.gpus) return;
    std::string reason =
        settings.gpus == 1 ? "There is only device 0." : fmt::format("The devices are 0 to {}.", settings.gpus - 1);
    if (number > 0 && number < mostGpus && !settings.isGraded())
        reason += fmt::format(" GPUS={} simulates more.", number + 1);
    throw Refusal{cudaErrorInvalidDevice, reason};
}

cudaStream_t Runtime::handleOf(const Stream& stream) {
    return reinterpret_cast<cudaStream_t>(firstStreamHandle + stream.id * handleSpacing);
}

Stream& Runtime::stream(cudaStream_t handle) {
    if (handle == nullptr) handle = caller.hasOwnDefaultStream != 0 ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy) return queue.defaultStream(currentDevice());
    if (recorder.capture && handle == handleOf(recorder)) return recorder;
    if (handle == cudaStreamPerThread) {
        uint32_t& own = hostThread().ownStreams[currentDevice()];
        if (own == 0 || queue.findStream(own) == nullptr) own = queue.createStream(currentDevice(), true).id;
        return *queue.findStream(own);
    }
    Stream* found = queue.findStream(
        static_cast<uint32_t>((reinterpret_cast<uintptr_t>(handle) - firstStreamHandle) / handleSpacing));
    require(found != nullptr && handleOf(*found) == handle, cudaErrorInvalidResourceHandle,
            "Has the stream been created, and not yet destroyed?");
    return *found;
}

void Runtime::refuseImplicitCapture(const Stream& stream) {
    for (const auto& [id, other] : queue.streams()) {
        if (!stream.isDefault() || other.device != stream.device || !other.capture || !other.waitsForDefault) continue;
        invalidate(other.capture, cudaErrorStreamCaptureImplicit,
                   "The default stream would wait for one that is being captured. Should this name that stream?");
    }
}

void Runtime::submit(Stream& stream, Work work) {
    refuseImplicitCapture(stream);
    if (!stream.capture) return queue.submit(stream, std::move(work));
    auto& [graph, after] = stream.capture;
    require(!graph->isInvalid, cudaErrorStreamCaptureInvalidated);
    const NodeId id = newHandle();
    graph->nodes[id] = {std::move(work), std::exchange(after, {id}), std::exchange(graph->checksOfNextNode, {})};
}

void Runtime::wait(const Clock& moment) {
    require(!queue.isRunning(), cudaErrorNotPermitted); // from inside a callback
    timeline.noteWait(std::nullopt);
    queue.waitFor(moment);
    require(stickyError == cudaSuccess, stickyError);
}

void Runtime::wait(const Stream& stream) {
    if (stream.capture) {
        invalidate(stream.capture, cudaErrorStreamCaptureUnsupported,
                   "Captured work does not run until its graph is launched, so there is nothing to wait for yet.");
    }
    timeline.noteWait(stream.id);
    wait(queue.tailOf(stream));
}

void Runtime::holdToLimits() {
    if (!host.hidesMemory()) return;
    stopProgram({FindingKind::limit, "too much memory", "The program filled memory that belongs to the simulator."});
}

void Runtime::finishAtExit(bool succeeded) {
    queue.hearOfCallbacks();
    queue.runAll(); // for its findings; what it prints is lost, as on a GPU
    guard.lower();
    guard.reportLoneLook();
    const bool isNormal = succeeded && stickyError == cudaSuccess;
    const std::vector<const Work*> unawaited = queue.unknownToHost();
    const auto kernel = std::ranges::find_if(unawaited, &Work::isKernel);
    if (isNormal && kernel != unawaited.end()) {
        const Work& work = **kernel;
        log.finding(
            {FindingKind::missingSync,
             "exit without waiting",
             fmt::format("The program ended without waiting for {}{}.", work.name,
                         !work.result.onWait.empty() ? ", so what it printed was lost" : ", which may never have run"),
             "A launch returns at once, before the work is done. What makes the host wait before main returns?",
             {locate(work.trace)}});
    }
    if (isNormal) allocations.reportLeaks();
    log.confirmSuspicions();
    hostClock.report();
    if (!succeeded && latestRefusal && !log.hasErrors()) log.finding(*latestRefusal);
}

void Runtime::closeLog(int signal, bool stoppedProgram) {
    log.confirmSuspicions();
    if (timeline.isOn()) log.write(timeline.record(device.sources));
    if (const auto store = writers ? writers->report() : std::nullopt) log.write(*store);
    for (const auto& [name, count] : callCounts) log.count("calls." + std::string(name), count);
    if (latestRefusal) log.count("refusals", 1);
    log.count("overlaps", queue.overlaps());
    log.count("overlapped_bytes", queue.overlappedBytes());
    log.count("host_threads", queue.hostThreads());
    log.close(signal, stoppedProgram);
}

void Runtime::stopProgram(checkers::Finding finding) {
    log.finding(std::move(finding));
    throw Stopped();
}

void Runtime::stopForDamagedClient() {
    stopProgram({FindingKind::crash, "crash", "The host's code wrote over memory that belongs to the CUDA runtime.",
                 "Is every pointer set, and every index in range?"});
}

void requireGpuWith(Runtime& runtime, device::Attribute attribute, std::string_view feature) {
    if (runtime.device.profile[attribute] != 0) return;
    const device::Profile& able =
        *std::ranges::find_if(device::profiles(), [&](const device::Profile& gpu) { return gpu[attribute] != 0; });
    runtime.stopProgram({FindingKind::unsupported,
                         "needs a newer GPU",
                         fmt::format("{} needs a newer GPU than the {}.", feature, runtime.device.profile.name),
                         fmt::format("GPU={} simulates one that can run it.", able.name),
                         {runtime.here()}});
}

} // namespace warpwise::engine
