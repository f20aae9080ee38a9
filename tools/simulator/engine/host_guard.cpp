#include "simulator/engine/host_guard.h"

#include "simulator/checkers/wording.h"
#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <utility>

namespace warpwise::engine {
namespace {

using checkers::Interval;
using checkers::Purpose;
using checkers::Touch;
using machine::Region;

// Beyond this, an early read is still reported, but it sees the new values.
constexpr uint64_t mostBytesKeptStale = uint64_t{64} << 20;

// Each step costs two signals, so a program that keeps touching a guarded page is in the end left to it.
constexpr unsigned mostSingleSteps = 20'000;

Interval pageAround(uint64_t offset) {
    static const auto pageSize = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    return {offset / pageSize * pageSize, (offset / pageSize + 1) * pageSize};
}

checkers::Finding wordEarlyTouch(Runtime& runtime, const Work& work, const Touch& touch, bool writes) {
    machine::SourceMap& sources = runtime.device.sources;
    const machine::LocationId touchedAt = runtime.here();
    const machine::LocationId queuedAt = runtime.locate(work.trace);
    const bool isByCaller = touchedAt == machine::noLocation; // such as a trial, after the user's function has returned
    return {FindingKind::missingSync,
            writes ? "written too early" : "read too early",
            fmt::format("The {} {} {} while {}, queued on {}, may still be {} it.", isByCaller ? "caller" : "host",
                        writes ? "wrote to" : "read", checkers::hostName(sources, *touch.region), work.name,
                        checkers::lineOf(sources, queuedAt), touch.writes() ? "writing" : "reading"),
            fmt::format("{} returns at once, before the work is done. What makes the host wait before {}?",
                        work.isKernel ? "A launch" : "An asynchronous call",
                        isByCaller ? "your function returns" : checkers::lineOf(sources, touchedAt)),
            {touchedAt, queuedAt}};
}

} // namespace

void HostGuard::forget(Region& region) {
    watched_.erase(&region);
    excused_.erase(&region);
    staleness_.erase(&region);
}

void HostGuard::protect(const Region& region, Interval bytes, int access) {
    const uint64_t start = pageAround(bytes.start).start;
    runtime_.host.protect(region.base + start, bytes.end - start, access);
}

// Intervals that share or neighbour a page take one call.
void HostGuard::protect(const Touch& touch, int access) {
    constexpr uint64_t smallestPage = 4096;
    for (auto first = touch.intervals.begin(); first != touch.intervals.end();) {
        Interval joined = *first;
        for (++first; first != touch.intervals.end() && first->start - joined.end < smallestPage; ++first)
            joined.end = first->end;
        protect(*touch.region, joined, access);
    }
}

void HostGuard::unprotect() {
    if (state_ == State::lowered) return;
    for (const Region* region : watched_) protect(*region, {0, region->size}, PROT_READ | PROT_WRITE);
    state_ = State::lowered;
}

void HostGuard::showFreshValues() {
    for (auto& [region, stale] : staleness_) {
        for (const auto [start, end] : std::exchange(stale.written, {}))
            std::memcpy(region->data + start, &stale.after[start], end - start);
    }
}

void HostGuard::lower() {
    unprotect();
    showFreshValues();
    staleness_.clear();
    excused_.clear();
}

bool HostGuard::isGuarded(const Work& work, const Touch& touch) const {
    if (touch.purpose == Purpose::poll || !watched_.contains(touch.region) || excused_.contains(touch.region))
        return false;
    return !work.comesBefore(touch.kind == machine::AccessKind::atomic ? flagsSeen_ : dataSeen_);
}

void HostGuard::protectFootprints() {
    const std::vector<const Work*> unawaited = runtime_.queue.unknownToHost();
    for (const bool writes : {false, true}) {
        for (const Work* work : unawaited) {
            for (const Touch& touch : work->result.footprint) {
                if (touch.writes() != writes || !isGuarded(*work, touch)) continue;
                protect(touch, writes ? PROT_NONE : PROT_READ);
                state_ = State::footprints;
            }
        }
    }
}

void HostGuard::raise() {
    if (watched_.empty() || runtime_.queue.isRunning()) return;
    if (runtime_.queue.pending().empty()) {
        if (state_ == State::footprints) return;
        unprotect();
        if (!runtime_.settings.countsCosts) protectFootprints();
        return;
    }
    if (state_ == State::everything && protectedCount_ == watched_.size()) return;
    for (const Region* region : watched_) protect(*region, {0, region->size}, PROT_NONE);
    state_ = State::everything;
    protectedCount_ = watched_.size();
}

void HostGuard::runPendingWork() {
    lower();
    std::map<Region*, Staleness> before;
    uint64_t kept = 0;
    for (Region* region : watched_) kept += region->size;
    for (Region* region : watched_) {
        if (kept <= mostBytesKeptStale && !runtime_.queue.hasSuspendedWork())
            before[region].before.assign(region->data, region->data + region->size);
    }
    runtime_.queue.runAll();
    std::erase_if(before, [](const auto& entry) { return entry.first->released; });
    staleness_ = std::move(before);
}

void HostGuard::showStaleValues(Region& region) {
    const auto known = staleness_.find(&region);
    if (known == staleness_.end()) return;
    Staleness& stale = known->second;
    stale.after.assign(region.data, region.data + region.size);
    for (const Work* work : runtime_.queue.unknownToHost()) {
        for (const Touch& touch : work->result.footprint) {
            if (touch.region == &region && touch.writes())
                stale.written.insert(stale.written.end(), touch.intervals.begin(), touch.intervals.end());
        }
    }
    for (const auto [start, end] : stale.written) std::memcpy(region.data + start, &stale.before[start], end - start);
}

void HostGuard::reportLoneLook() {
    if (look_) runtime_.log.finding(std::move(look_->finding));
    look_.reset();
}

// A volatile store may be a flag or a result. So the first read sees the old value, and only a host that reads again
// at the same instruction was waiting for it. False for that first read.
bool HostGuard::lookAtFlag(const Work& work, const Touch& touch, uint64_t offset, bool canSingleStep) {
    Region& region = *touch.region;
    const HostTrace& trace = runtime_.caller.trace;
    const bool looksAgain = look_ && look_->region == &region && look_->offset == offset;
    if (looksAgain) look_.reset();
    if (looksAgain || touch.purpose == Purpose::flag || touch.purpose == Purpose::counter || work.kernel ||
        !canSingleStep || !staleness_.contains(&region)) {
        if (!work.kernel) flagsSeen_.join(work.clock); // a suspended one may raise more
        if (work.result.hasFenced) dataSeen_.join(work.clock);
        return true;
    }
    look_ = {&region, offset, trace, wordEarlyTouch(runtime_, work, touch, false)};
    showStaleValues(region);
    isLooking_ = true;
    return false;
}

bool HostGuard::judge(Region& region, Interval bytes, bool writes, bool canSingleStep) {
    const Queue& queue = runtime_.queue;
    const bool hadPendingWork = !queue.pending().empty();
    if (hadPendingWork) runPendingWork();
    const bool isLoneLook =
        look_ && (look_->region != &region || look_->offset != bytes.start || look_->trace != runtime_.caller.trace);
    if (isLoneLook) reportLoneLook();
    bool protectionChanges = hadPendingWork;
    for (const Work* work : queue.unknownToHost()) {
        for (const Touch& touch : work->result.footprint) {
            if (touch.region != &region || !(writes || touch.writes()) || !isGuarded(*work, touch) ||
                !touch.overlap(bytes))
                continue;
            const bool isAtomic = touch.kind == machine::AccessKind::atomic;
            if (isAtomic && writes && work->kernel) continue; // the kernel may be waiting for just that
            // The PTX manual, "Scope": .sys includes the host's threads.
            if (writes && (touch.purpose == Purpose::counter || touch.purpose == Purpose::flag)) continue;
            protectionChanges = true;
            if (isAtomic && !writes && !isLoneLook &&
                (touch.purpose != Purpose::data || work->result.hasFenced || work->kernel)) {
                if (lookAtFlag(*work, touch, bytes.start, canSingleStep)) continue;
                raise();
                return false;
            }
            runtime_.log.finding(wordEarlyTouch(runtime_, *work, touch, writes));
            excused_.insert(&region);
            showStaleValues(region);
        }
    }
    if (protectionChanges) unprotect();
    raise();
    return protectionChanges && queue.pending().empty(); // the touch may now succeed by itself
}

bool HostGuard::holdsFlag(const Region& region, Interval bytes) const {
    return std::ranges::any_of(runtime_.queue.pending(), [&](const Work& work) {
        return std::ranges::any_of(work.result.footprint, [&](const Touch& touch) {
            return touch.region == &region && touch.mayBePoll() && touch.overlap(bytes);
        });
    });
}

bool HostGuard::onFault(Region& region, uint64_t offset, bool writes, bool canSingleStep) {
    if (!runtime_.queue.isRunning() && judge(region, {offset, offset + 1}, writes, canSingleStep)) return false;
    const Interval page = pageAround(offset);
    protect(region, {offset, offset + 1}, PROT_READ | PROT_WRITE);
    return canSingleStep && (++singleSteps_ < mostSingleSteps || isLooking_ || holdsFlag(region, page));
}

void HostGuard::openFor(Region& region, Interval bytes, bool writes) {
    if (!runtime_.queue.isRunning()) judge(region, bytes, writes, false);
    unprotect();
}

void HostGuard::close() {
    if (std::exchange(isLooking_, false)) showFreshValues();
    unprotect();
    raise();
}

} // namespace warpwise::engine
