#include "simulator/engine/timeline.h"

#include "simulator/engine/queue.h"

namespace warpwise::engine {
namespace {

constexpr size_t mostCalls = 1000;
constexpr size_t mostLaunches = 300;
constexpr uint64_t budgetOfLaunches = 1'000'000;

} // namespace

bool Timeline::beginCall(std::string_view name, const machine::LazyLocation& place) {
    if (!isOn_ || isInCall_) return false;
    if (calls_.size() == mostCalls) {
        omittedCalls_++;
        return false;
    }
    calls_.emplace_back().name = name;
    calls_.back().place = place();
    return isInCall_ = true;
}

void Timeline::endCall(const char* error, const Clock& knownToHost) {
    isInCall_ = false;
    calls_.back().error = error;
    for (Call& call : calls_) {
        const bool isFinished = call.placeInQueue != 0 && call.placeInQueue <= knownToHost[*call.stream];
        if (isFinished && !call.awaitedBy) call.awaitedBy = calls_.size() - 1;
    }
}

void Timeline::note(std::string_view kind, const machine::Region* to, const machine::Region* from, uint64_t bytes) {
    if (!isInCall_) return;
    Call& call = calls_.back();
    call.kind = kind;
    call.to = to;
    call.from = from;
    call.bytes = bytes;
}

void Timeline::noteLaunch(const std::string& kernel) {
    if (!isInCall_) return;
    calls_.back().kind = "launch";
    calls_.back().name = kernel;
}

void Timeline::noteWait(std::optional<uint32_t> stream) {
    if (!isInCall_ || calls_.back().kind != "other") return;
    calls_.back().kind = "wait";
    calls_.back().stream = stream;
}

void Timeline::noteQueued(uint32_t stream, uint64_t placeInQueue) {
    if (!isInCall_) return;
    calls_.back().stream = stream;
    calls_.back().placeInQueue = placeInQueue;
}

bool Timeline::hasRoom() const {
    return weight_ < budgetOfLaunches && launches_.size() < mostLaunches;
}

void Timeline::launchRan(uint64_t id, uint32_t stream, uint64_t placeInQueue,
                         std::optional<checkers::trace::Launch> trace) {
    for (Call& call : calls_) {
        if (call.stream == stream && call.placeInQueue == placeInQueue) call.launch = id;
    }
    if (!trace || !(hasRoom() || trace->hasMistake)) {
        omittedLaunches_++;
        return;
    }
    trace->id = id;
    weight_ += trace->weight;
    hasKeptMistake_ |= trace->hasMistake;
    launches_.push_back(std::move(*trace));
}

} // namespace warpwise::engine
