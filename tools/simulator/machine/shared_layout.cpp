#include "simulator/machine/shared_layout.h"

namespace warpwise::machine {

uint64_t SharedLayout::place(uint64_t array, uint64_t bytes) {
    if (!image_.features().packsSharedArrays) return address::sharedWindow + address::ofSharedArray(array);
    if (const auto known = std::ranges::find(packed_, array, &Placed::array); known != packed_.end())
        return known->start;

    // The gaps catch near misses. With the most shared memory that a block can have, 18 bits have room for this many.
    constexpr size_t mostWideGaps = 12;
    constexpr uint64_t wideGap = 1024, narrowGap = 16;
    const uint64_t gap = packed_.size() < mostWideGaps ? wideGap : narrowGap;
    const uint64_t end = packed_.empty() ? address::sharedWindow : packed_.back().end;
    const uint64_t start = roundUp(end + gap, std::max(gap, image_.sharedArrays()[array].alignment));
    packed_.push_back({array, start, start + bytes});
    return start;
}

uint64_t SharedLayout::arrayAt(uint64_t at) const {
    at = inOwnBlock(at);
    if (packed_.empty()) return image_.features().packsSharedArrays ? UINT64_MAX : address::sharedArrayOf(at);
    size_t index = 0;
    while (index + 1 < packed_.size() &&
           at >= packed_[index + 1].start - (packed_[index + 1].start - packed_[index].end) / 4)
        index++;
    return packed_[index].array;
}

std::optional<unsigned> SharedLayout::rankAt(uint64_t at) const {
    const uint64_t rank = ((at - address::sharedWindow) >> address::sharedRankShift) - 1;
    return image_.features().mapsSharedMemory && rank <= limits::blocksPerCluster ? std::optional<unsigned>(rank)
                                                                                  : std::nullopt;
}

uint64_t SharedLayout::inOwnBlock(uint64_t at) const {
    const std::optional<unsigned> rank = rankAt(at);
    return rank ? at - (uint64_t{*rank + 1} << address::sharedRankShift) : at;
}

// A rank that no cluster has stays one.
uint64_t SharedLayout::inBlock(uint64_t at, uint64_t rank) const {
    return inOwnBlock(at) + ((std::min<uint64_t>(rank, limits::blocksPerCluster) + 1) << address::sharedRankShift);
}

} // namespace warpwise::machine
