#include "simulator/engine/ordered_effects.h"

#include <thread>
#include <utility>

namespace warpwise::engine {
namespace {

constexpr uint64_t largestSummedArray = 64 << 10;
constexpr size_t mostBytesOfAShare = 2 << 20;
constexpr size_t mostWaitingBytes = 16 << 20;

} // namespace

using namespace machine;

void OrderedEffects::noteUse(const Region& view, bool isSummed) {
    const std::lock_guard lock(mutex_);
    if (isSummed_.try_emplace(view.original, isSummed).first->second != isSummed) isMixed_ = true;
}

std::vector<isa::Update>& OrderedEffects::Collector::updatesOf(Region& view, const ir::Mode& mode) {
    std::vector<Updates>& all = share_.updates;
    const auto latest = std::ranges::find(all.rbegin(), all.rend(), &view, &Updates::view);
    if (latest != all.rend() && latest->mode == mode) return latest->lanes;
    share_.bytes += sizeof(Updates);
    return all.emplace_back(Updates{&view, mode, {}}).lanes;
}

OrderedEffects::Collector::Sums& OrderedEffects::Collector::sumsOf(const Access& access) {
    const auto [entry, isNew] = sums_.try_emplace(access.region);
    Sums& sums = entry->second;
    const bool addsWords = isa::addsWords(access.site.op->mode);
    if (isNew && addsWords && access.region->size <= largestSummedArray && !access.region->isMirror())
        sums = {access.region, access.site.op->mode, std::vector<uint32_t>(access.region->size / 4)};
    if (isNew) all_.noteUse(*access.region, !sums.words.empty());
    if (!addsWords && !sums.words.empty()) {
        all_.isMixed_ = true;
        flush(sums);
        sums.words.clear();
    }
    return sums;
}

void OrderedEffects::Collector::flush(Sums& sums) {
    if (sums.words.empty()) return;
    std::vector<isa::Update>& updates = updatesOf(*sums.view, sums.mode);
    for (uint32_t word = 0; word < sums.words.size(); word++) {
        if (sums.words[word] == 0) continue;
        updates.push_back({4 * word, std::exchange(sums.words[word], 0)});
        share_.bytes += sizeof(isa::Update);
    }
}

void OrderedEffects::Collector::defer(const Access& access) {
    const Op& op = *access.site.op;
    if (Sums& sums = sumsOf(access); !sums.words.empty()) {
        uint32_t* words = sums.words.data();
        const uint32_t* values = access.warp->row<uint32_t>(op.in[1]);
        for (const unsigned lane : EachLane(access.lanes)) words[access.offsets[lane] / 4] += values[lane];
        return;
    }
    std::vector<isa::Update>& updates = updatesOf(*access.region, op.mode);
    for (const unsigned lane : EachLane(access.lanes))
        updates.push_back({access.offsets[lane], access.warp->read(op.in[1], lane)});
    share_.bytes += countLanes(access.lanes) * sizeof(isa::Update);
    if (share_.bytes < mostBytesOfAShare) return;
    awaitTurn();
    const std::lock_guard lock(all_.mutex_);
    apply(share_);
}

void OrderedEffects::Collector::awaitTurn() {
    while (all_.nextBlock_ != firstBlock_) {
        if (!keepGoing(0)) launch_.abandonIfWorker();
        std::this_thread::yield();
    }
}

void OrderedEffects::Collector::apply(Share& share) {
    for (const Updates& updates : share.updates) {
        for (const isa::Update& update : updates.lanes) undo_.save(*updates.view, update.offset);
        isa::applyUpdates(*updates.view, updates.mode, updates.lanes);
    }
    Printed& printed = all_.printed;
    for (Printed::Call call : share.printed.calls) {
        call.start += printed.text.size();
        if (printed.calls.size() < Printed::mostCalls) printed.calls.push_back(call);
    }
    printed.text += share.printed.text;
    share = {};
    if (printed.text.size() > limits::printedBytes) launch_.abandonIfWorker();
}

void OrderedEffects::Collector::applyHeldSums() {
    for (auto& [view, sums] : sums_) flush(sums);
    for (const Updates& updates : share_.updates) isa::applyUpdates(*updates.view, updates.mode, updates.lanes);
}

void OrderedEffects::Collector::end(uint64_t endBlock) {
    if (!all_.holdsSums_) {
        for (auto& [view, sums] : sums_) flush(sums);
    }
    share_.endBlock = endBlock;
    share_.printed = std::exchange(launch_.printed, {});
    share_.bytes += share_.printed.text.size();
    if (all_.waitingBytes_ > mostWaitingBytes) awaitTurn();
    const std::lock_guard lock(all_.mutex_);
    all_.waitingBytes_ += share_.bytes;
    all_.waiting_[firstBlock_] = std::exchange(share_, {});
    while (auto due = all_.waiting_.extract(all_.nextBlock_)) {
        const uint64_t next = due.mapped().endBlock;
        all_.waitingBytes_ -= due.mapped().bytes;
        apply(due.mapped());
        all_.nextBlock_ = next;
    }
}

} // namespace warpwise::engine
