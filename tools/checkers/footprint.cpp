#include "checkers/footprint.h"

#include "machine/launch.h"

#include <algorithm>
#include <utility>

namespace warpwise::checkers {

using namespace machine;

std::optional<uint64_t> Touch::overlap(Interval other) const {
    const auto first = std::ranges::upper_bound(intervals, other.start, {}, &Interval::end);
    if (first == intervals.end() || first->start >= other.end) return std::nullopt;
    return std::max(first->start, other.start);
}

void FootprintRecorder::onLaunchStart(const Launch& launch) {
    watches_ = scope_ != Scope::hostsMemory || launch.device.memory.hasHostRegions();
}

void FootprintRecorder::onAccess(const Access& access) {
    const Region& region = *access.region;
    const bool isRecorded =
        scope_ != Scope::hostsMemory ? region.isGlobal() || region.kind == Region::Kind::constant : region.isOnHost();
    if (!isRecorded || region.kind == Region::Kind::heap) return;
    const MemoryOrder& order = access.site.op->order;
    const bool isAtomic = (order.isAtomic || order.isVolatile) && scope_ != Scope::everyAccess;
    if (isAtomic && access.kind() == AccessKind::load) return; // a poll expects the value to change under it
    const AccessKind kind = isAtomic ? AccessKind::atomic : access.kind();

    Bitmap& bitmap = bitmapOf(access, kind);
    uint64_t* bits = bitmap.bits.data();
    Interval extent{access.offsets[0], access.offsets[0] + uint64_t{access.run} * access.size};
    if (access.run != 0) {
        for (uint64_t at = extent.start; at < extent.end; at = (at / 64 + 1) * 64)
            bits[at / 64] |= lowBits(static_cast<unsigned>(extent.end - at)) << (at % 64);
    } else {
        // An access is aligned to its size, so its bits lie in one word, which its neighbour's often share.
        uint32_t word = access.offsets[0] / 64;
        uint64_t gathered = 0;
        for (const uint32_t offset : access.offsets) {
            if (offset / 64 != word) bits[std::exchange(word, offset / 64)] |= std::exchange(gathered, 0);
            gathered |= lowBits(access.size) << (offset % 64);
            extent = {std::min<uint64_t>(extent.start, offset), std::max(extent.end, uint64_t{offset} + access.size)};
        }
        bits[word] |= gathered;
    }
    bitmap.extent = {std::min(bitmap.extent.start, extent.start), std::max(bitmap.extent.end, extent.end)};
}

FootprintRecorder::Bitmap& FootprintRecorder::bitmapOf(const Access& access, AccessKind kind) {
    Region& region = *access.region;
    Bitmap*& recent = recent_[(2 * region.id + static_cast<unsigned>(kind)) % recent_.size()];
    if (recent != nullptr && recent->touch.region == &region && recent->touch.kind == kind) return *recent;
    const auto [entry, isNew] = bitmaps_.try_emplace({region.id, kind});
    recent = &entry->second;
    if (isNew)
        *recent = {
            {&region, kind, access.site.location(), {}}, ZeroedArray<uint64_t>(region.size / 64), {region.size, 0}};
    return *recent;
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
