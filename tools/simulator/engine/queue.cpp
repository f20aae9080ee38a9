#include "simulator/engine/queue.h"

#include "simulator/checkers/wording.h"
#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

namespace warpwise::engine {
namespace {

using checkers::Touch;

// A GPU works through its queue even when nobody waits.
constexpr size_t mostPending = 4096;
// Bounds the cost of comparing work with what went before. Beyond it, a conflict can be missed.
constexpr size_t mostRecent = 4096;

bool conflict(const Touch& a, const Touch& b) {
    if (a.region != b.region || (a.kind == b.kind && a.kind != machine::AccessKind::store)) return false;
    return std::ranges::any_of(a.intervals,
                               [&](checkers::Interval interval) { return b.overlap(interval).has_value(); });
}

} // namespace

void Clock::tick(uint32_t stream) {
    counts_.resize(std::max<size_t>(counts_.size(), stream + 1));
    counts_[stream]++;
}

void Clock::join(const Clock& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (size_t stream = 0; stream < other.counts_.size(); stream++)
        counts_[stream] = std::max(counts_[stream], other.counts_[stream]);
}

Queue::Queue(Runtime& runtime) : runtime_(runtime) {
    createStream(true);
}

Stream& Queue::createStream(bool waitsForDefault) {
    Stream& stream = streams_[nextStream_];
    stream.id = nextStream_++;
    stream.waitsForDefault = waitsForDefault;
    return stream;
}

Stream* Queue::findStream(uint32_t id) {
    const auto found = streams_.find(id);
    return found == streams_.end() ? nullptr : &found->second;
}

void Queue::destroyStream(const Stream& stream) {
    streams_.erase(stream.id);
}

Clock Queue::tailOf(const Stream& stream) const {
    Clock tail = stream.clock;
    tail.join(host_);
    if (stream.id == 0) tail.join(blocking_);
    else if (stream.waitsForDefault) tail.join(streams_.at(0).clock);
    return tail;
}

void Queue::submit(Stream& stream, Work work) {
    thread_local bool isCounted = false;
    if (!std::exchange(isCounted, true)) hostThreads_++;
    if (stream.capture) {
        stream.capture->nodes.push_back(std::move(work));
        return;
    }
    stream.clock = tailOf(stream);
    stream.clock.tick(stream.id);
    work.stream = stream.id;
    work.clock = stream.clock;
    runtime_.timeline.noteQueued(stream.id, work.clock[stream.id]);
    everything_.join(work.clock);
    if (stream.waitsForDefault) blocking_.join(work.clock);
    pending_.push_back(std::move(work));
    if (pending_.size() > mostPending && !isRunning_) runNext();
}

bool Queue::hasRun(const Clock& moment) const {
    return std::ranges::none_of(pending_, [&](const Work& work) { return work.comesBefore(moment); });
}

// Earlier work of other streams runs too: a conflict is then found before the damage that it does.
void Queue::runUpTo(const Clock& moment) {
    while (!isRunning_ && !hasRun(moment)) runNext();
}

void Queue::runNext() {
    runtime_.guard.lower();
    Work work = std::move(pending_.front());
    pending_.pop_front();
    if (runtime_.stickyError != cudaSuccess) return;
    isRunning_ = true;
    work.result = std::exchange(work.run, nullptr)(work);
    isRunning_ = false;
    reportConflicts(work);
    countOverlaps(work);
    for (checkers::Finding& finding : std::exchange(work.result.findings, {})) runtime_.log.finding(std::move(finding));
    if (work.result.footprint.empty() && !work.result.onWait && !work.isKernel) return;
    recent_.push_back(std::move(work));
    if (recent_.size() <= mostRecent) return;
    if (recent_.front().result.onWait) recent_.front().result.onWait();
    recent_.pop_front();
}

void Queue::reportConflicts(const Work& later) {
    if (!hasSeveralStreams()) return;
    for (const Work& earlier : recent_) {
        if (earlier.comesBefore(later.clock)) continue;
        for (const Touch& mine : later.result.footprint) {
            const auto theirs = std::ranges::find_if(earlier.result.footprint,
                                                     [&](const Touch& other) { return conflict(mine, other); });
            if (theirs == earlier.result.footprint.end()) continue;
            machine::SourceMap& sources = runtime_.device.sources;
            const machine::LocationId here = later.trace.location(sources);
            const machine::LocationId there = earlier.trace.location(sources);
            runtime_.log.finding(
                {checkers::Kind::missingSync,
                 "streams that do not wait for each other",
                 fmt::format(
                     "{} on {} {} {}, which {} on {} {} in another stream. Nothing makes one wait for the other.",
                     checkers::capitalised(later.name), checkers::lineOf(sources, here),
                     mine.writes() ? "writes" : "reads", checkers::hostName(sources, *mine.region), earlier.name,
                     checkers::lineOf(sources, there), theirs->writes() ? "writes" : "reads"),
                 "Different streams run side by side. Should these share a stream, or should one wait for an event "
                 "from the other?",
                 {here, there, mine.location, theirs->location}});
            return;
        }
    }
}

void Queue::countOverlaps(const Work& later) {
    if (!hasSeveralStreams()) return;
    overlaps_ += std::ranges::count_if(recent_, [&](const Work& earlier) {
        return (later.isKernel ? earlier.isCopy : later.isCopy && earlier.isKernel) &&
               !earlier.comesBefore(later.clock);
    });
}

void Queue::showResultsBefore(const Clock& moment) {
    for (Work& work : recent_) {
        if (work.result.onWait && work.comesBefore(moment)) std::exchange(work.result.onWait, nullptr)();
    }
}

void Queue::waitFor(const Clock& moment) {
    runtime_.guard.lower();
    runUpTo(moment);
    host_.join(moment);
    showResultsBefore(host_);
    std::erase_if(recent_, [&](const Work& work) {
        return isKnownToHost(work) &&
               std::ranges::all_of(pending_, [&](const Work& next) { return work.comesBefore(next.clock); });
    });
}

bool Queue::query(const Clock& moment) {
    const bool isFinished = hasRun(moment);
    if (isFinished) waitFor(moment);
    else runUpTo(moment);
    return isFinished;
}

} // namespace warpwise::engine
