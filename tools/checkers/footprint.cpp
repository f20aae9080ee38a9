#include "checkers/footprint.h"

#include <algorithm>

namespace warpwise::checkers {

using namespace machine;

std::optional<uint64_t> Touch::overlap(Interval other) const {
    const auto first = std::ranges::upper_bound(intervals, other.start, {}, &Interval::end);
    if (first == intervals.end() || first->start >= other.end) return std::nullopt;
    return std::max(first->start, other.start);
}

void FootprintRecorder::onAccess(const Access& access) {
    Region& region = *access.region;
    const bool isRecorded =
        scope_ != Scope::hostsMemory ? region.isGlobal() || region.kind == Region::Kind::constant : region.isOnHost();
    if (!isRecorded || region.kind == Region::Kind::heap) return;
    const MemoryOrder& order = access.site.op->order;
    const bool isAtomic = (order.isAtomic || order.isVolatile) && scope_ != Scope::everyAccess;
    if (isAtomic && access.kind() == AccessKind::load) return; // a poll expects the value to change under it
    const AccessKind kind = isAtomic ? AccessKind::atomic : access.kind();

    const auto [entry, isNew] = bitmaps_.try_emplace({region.id, kind});
    Bitmap& bitmap = entry->second;
    if (isNew)
        bitmap = {
            {&region, kind, access.site.location(), {}}, ZeroedArray<uint64_t>(region.size / 64), {region.size, 0}};
    // An access is aligned to its size, so its bits lie in one word.
    for (const uint32_t offset : access.offsets) bitmap.bits[offset / 64] |= lowBits(access.size) << (offset % 64);
    const auto [lowest, highest] = std::ranges::minmax(access.offsets);
    bitmap.extent = {std::min<uint64_t>(bitmap.extent.start, lowest),
                     std::max<uint64_t>(bitmap.extent.end, highest + access.size)};
}

Footprint FootprintRecorder::footprint() const {
    Footprint touches;
    for (const auto& [key, bitmap] : bitmaps_) {
        std::vector<Interval>& intervals = touches.emplace_back(bitmap.touch).intervals;
        for (uint64_t word = bitmap.extent.start / 64; word * 64 < bitmap.extent.end; word++) {
            for (uint64_t bits = bitmap.bits[word]; bits != 0;) {
                const unsigned first = std::countr_zero(bits);
                const unsigned end = first + std::countr_one(bits >> first);
                bits &= ~lowBits(end);
                if (intervals.empty() || intervals.back().end != word * 64 + first)
                    intervals.push_back({word * 64 + first, 0});
                intervals.back().end = word * 64 + end;
            }
        }
    }
    return touches;
}

} // namespace warpwise::checkers
