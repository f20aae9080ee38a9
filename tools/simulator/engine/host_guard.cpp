#include "simulator/engine/host_guard.h"

#include "simulator/checkers/wording.h"
#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>

namespace warpwise::engine {
namespace {

using checkers::Interval;
using checkers::Touch;
using machine::Region;

// Beyond this, an early read is still reported, but it sees the new values.
constexpr uint64_t mostBytesKeptStale = uint64_t{64} << 20;

uint64_t pageStart(uint64_t address) {
    static const auto pageSize = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    return address / pageSize * pageSize;
}

void protect(const Region& region, Interval bytes, int access) {
    const uint64_t start = pageStart(region.base + bytes.start);
    mprotect(reinterpret_cast<void*>(start), region.base + bytes.end - start, access);
}

// Intervals that share or neighbour a page take one call.
void protect(const Touch& touch, int access) {
    constexpr uint64_t smallestPage = 4096;
    for (auto first = touch.intervals.begin(); first != touch.intervals.end();) {
        Interval joined = *first;
        for (++first; first != touch.intervals.end() && first->start - joined.end < smallestPage; ++first)
            joined.end = first->end;
        protect(*touch.region, joined, access);
    }
}

checkers::Finding wordEarlyTouch(Runtime& runtime, const Work& work, const Touch& touch, bool writes) {
    machine::SourceMap& sources = runtime.device.sources;
    const machine::LocationId touchedAt = runtime.here();
    const machine::LocationId queuedAt = work.trace.location(sources);
    const bool isByCaller = touchedAt == machine::noLocation; // such as a trial, after the user's function has returned
    return {checkers::Kind::missingSync,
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

void HostGuard::unprotect() {
    if (state_ == State::lowered) return;
    for (const Region* region : watched_) protect(*region, {0, region->size}, PROT_READ | PROT_WRITE);
    state_ = State::lowered;
}

void HostGuard::lower() {
    unprotect();
    for (const auto& [region, stale] : staleness_) {
        for (const auto [start, end] : stale.written)
            std::memcpy(region->data + start, &stale.after[start], end - start);
    }
    staleness_.clear();
    excused_.clear();
}

void HostGuard::protectFootprints() {
    const Queue& queue = runtime_.queue;
    for (const bool writes : {false, true}) {
        for (const Work& work : queue.recent()) {
            for (const Touch& touch : work.result.footprint) {
                if (touch.writes() != writes || queue.isKnownToHost(work)) continue;
                if (!watched_.contains(touch.region) || excused_.contains(touch.region)) continue;
                protect(touch, writes ? PROT_NONE : PROT_READ);
                state_ = State::footprints;
            }
        }
    }
}

void HostGuard::raise() {
    if (watched_.empty() || runtime_.queue.isRunning() || runtime_.settings.countsCosts) return;
    if (runtime_.queue.pending().empty()) {
        if (state_ == State::footprints) return;
        unprotect();
        protectFootprints();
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
        if (kept <= mostBytesKeptStale) before[region].before.assign(region->data, region->data + region->size);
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
    for (const Work& work : runtime_.queue.recent()) {
        for (const Touch& touch : work.result.footprint) {
            if (touch.region != &region || !touch.writes() || runtime_.queue.isKnownToHost(work)) continue;
            stale.written.insert(stale.written.end(), touch.intervals.begin(), touch.intervals.end());
        }
    }
    for (const auto [start, end] : stale.written) std::memcpy(region.data + start, &stale.before[start], end - start);
}

bool HostGuard::judge(Region& region, Interval bytes, bool writes) {
    const bool hadPendingWork = !runtime_.queue.pending().empty();
    if (hadPendingWork) runPendingWork();
    for (const Work& work : runtime_.queue.recent()) {
        if (runtime_.queue.isKnownToHost(work) || excused_.contains(&region)) continue;
        for (const Touch& touch : work.result.footprint) {
            if (touch.region != &region || !(writes || touch.writes()) || !touch.overlap(bytes)) continue;
            runtime_.log.finding(wordEarlyTouch(runtime_, work, touch, writes));
            unprotect();
            excused_.insert(&region);
            showStaleValues(region);
            raise();
            return true;
        }
    }
    raise();
    return hadPendingWork; // the protection has narrowed, so the touch may now succeed by itself
}

void HostGuard::open(uintptr_t address) {
    mprotect(reinterpret_cast<void*>(pageStart(address)), 1, PROT_READ | PROT_WRITE);
}

void HostGuard::reclose() {
    unprotect();
    raise();
}

} // namespace warpwise::engine
