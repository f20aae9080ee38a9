#include "simulator/checkers/ordering.h"

#include <algorithm>

namespace warpwise::checkers {
namespace {

using namespace machine;

constexpr unsigned wholeBlock = 32; // in place of a warp's number

uint64_t publisherKey(uint64_t block, unsigned warp, bool blockScope) {
    return (block * 64 + warp) * 2 + (blockScope ? 1 : 0);
}

uint64_t placeKey(const Access& access, unsigned lane) {
    return uint64_t{access.region->id} << 32 | access.offsets[lane] / 8; // whatever the size of the access
}

} // namespace

void Ordering::startLaunch() {
    launchStart_ = ++clock_;
    hasSeenAtomics_ = false;
    turns_.clear();
    publications_.clear();
    flags_.clear();
}

void Ordering::startBlock(const Block& block) {
    blocks_.resize(std::max<size_t>(blocks_.size(), block.slot + 1));
    warps_.resize(std::max<size_t>(warps_.size(), block.warps.back().slot + 1));
    for (const Warp& warp : block.warps) warps_[warp.slot] = {};
    BlockState& state = blocks_[block.slot] = {};
    resumeBlock(block);
    state.started = state.phase = state.resumed;
}

void Ordering::resumeBlock(const Block& block) {
    if (!turns_.empty() && turns_.back().second == block.index) return;
    blocks_[block.slot].resumed = ++clock_;
    turns_.emplace_back(clock_, block.index);
}

void Ordering::barrier(const Block& block) {
    BlockState& state = blocks_[block.slot];
    const Time previous = state.phase;
    state.phase = ++clock_;
    for (const Warp& warp : block.warps) {
        const WarpState& member = warps_[warp.slot];
        state.acquired = std::max(state.acquired, member.acquired);
        // Threads that fence and then meet leave it to one of them to raise the flag.
        for (const unsigned scope : {0, 1}) {
            if (member.fenced[scope] > previous) state.fenced[scope] = state.phase;
        }
    }
}

void Ordering::warpSync(const Warp& warp, LaneMask lanes) {
    WarpState& state = warps_[warp.slot];
    state.lastSync = ++clock_;
    if (lanes == warp.alive) {
        state.allSynced = clock_;
        return;
    }
    state.pairsSynced.resize(warpSize);
    Lanes<Time> known{};
    for (const unsigned lane : EachLane(lanes)) {
        for (unsigned other = 0; other < warpSize; other++)
            known[other] = std::max(known[other], state.pairsSynced[lane][other]);
    }
    for (const unsigned lane : EachLane(lanes | ~warp.alive)) known[lane] = clock_;
    for (const unsigned lane : EachLane(lanes)) state.pairsSynced[lane] = known;
}

void Ordering::fence(const Warp& warp, bool blockScope) {
    BlockState& block = blocks_[warp.block->slot];
    warps_[warp.slot].fenced[blockScope ? 1 : 0] = ++clock_;
    block.fenced[blockScope ? 1 : 0] = block.phase; // a fence also covers what a barrier has shown to its thread
}

void Ordering::acquire(const Access& access) {
    if (flags_.empty()) return;
    Time& acquired = warps_[access.warp->slot].acquired;
    for (const unsigned lane : EachLane(access.lanes)) {
        const auto flag = flags_.find(placeKey(access, lane));
        if (flag != flags_.end()) acquired = std::max(acquired, flag->second);
    }
}

void Ordering::publish(Publisher& publisher, uint64_t block, unsigned warp) {
    for (const unsigned scope : {0, 1}) {
        if (publisher.fenced[scope] <= publisher.published[scope]) continue;
        publisher.published[scope] = publisher.fenced[scope];
        publisher.latest = ++clock_;
        publications_[publisherKey(block, warp, scope != 0)].push_back({publisher.fenced[scope], clock_});
    }
}

void Ordering::release(const Access& access) {
    const Warp& warp = *access.warp;
    BlockState& block = blocks_[warp.block->slot];
    WarpState& state = warps_[warp.slot];
    hasSeenAtomics_ |= access.region->isGlobal();
    publish(block, warp.block->index, wholeBlock);
    publish(state, warp.block->index, warp.index);
    const Time latest = std::max({block.latest, state.latest, block.acquired, state.acquired});
    for (const unsigned lane : EachLane(latest != 0 ? access.lanes : 0)) {
        Time& flag = flags_[placeKey(access, lane)];
        flag = std::max(flag, latest);
    }
}

uint64_t Ordering::blockOf(Stamp earlier) const {
    const Time time = stamp::timeOf(earlier);
    if (time >= turns_.back().first) return turns_.back().second;
    return std::prev(std::ranges::upper_bound(turns_, time, {}, &std::pair<Time, uint64_t>::first))->second;
}

bool Ordering::isPublished(uint64_t block, unsigned warp, bool blockScope, Time access, Time acquired) const {
    const auto found = publications_.find(publisherKey(block, warp, blockScope));
    if (found == publications_.end()) return false;
    const auto first = std::ranges::upper_bound(found->second, access, {}, &Publication::upTo);
    return first != found->second.end() && first->at <= acquired;
}

bool Ordering::orders(Stamp earlier, const Warp& warp, unsigned lane) const {
    const BlockState& block = blocks_[warp.block->slot];
    const WarpState& state = warps_[warp.slot];
    const Time time = stamp::timeOf(earlier);
    const unsigned otherWarp = stamp::threadOf(earlier) / warpSize;
    const unsigned otherLane = stamp::threadOf(earlier) % warpSize;
    const uint64_t owner = blockOf(earlier);
    const bool sameBlock = owner == warp.block->index;
    if (sameBlock && time < block.phase) return true;
    if (sameBlock && otherWarp == warp.index) {
        if (otherLane == lane || time < state.allSynced) return true;
        if (!state.pairsSynced.empty() && time < state.pairsSynced[lane][otherLane]) return true;
    }
    const Time acquired = std::max(block.acquired, state.acquired);
    if (time > acquired) return false;
    if ((earlier & stamp::atomic) != 0) return true; // the atomic that raised a flag comes after its own fence
    for (const unsigned publisher : {otherWarp, wholeBlock}) {
        if (isPublished(owner, publisher, false, time, acquired)) return true;
        if (sameBlock && isPublished(owner, publisher, true, time, acquired)) return true;
    }
    return false;
}

bool Ordering::hidesUnorderedReaders(Stamp read, const Warp& warp) const {
    const BlockState& block = blocks_[warp.block->slot];
    const WarpState& state = warps_[warp.slot];
    const Time time = stamp::timeOf(read);
    const bool others =
        (read & stamp::otherWarpsToo) != 0 || ((read & stamp::otherLanesToo) != 0 && state.lastSync <= time);
    return others && time >= block.phase && std::max(block.acquired, state.acquired) <= time &&
           blockOf(read) == warp.block->index;
}

} // namespace warpwise::checkers
