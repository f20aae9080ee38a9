// Which earlier accesses of a launch are ordered before a thread's next one: by a barrier, by __syncwarp, or by a
// fence and an atomic. One clock ticks at every such event, and each access is stamped with it.
//
// Fences are tracked for a warp as a whole, and by time rather than by which flag passed the news on. That can
// miss a race between threads that hold two different locks. It cannot invent one.
#pragma once

#include "simulator/machine/launch.h"

#include <unordered_map>

namespace warpwise::checkers {

using Time = uint64_t;

// time: 35 bits | thread in its block: 10 | flags: 3 | location: 15. Zero is older than everything.
using Stamp = uint64_t;
namespace stamp {
constexpr unsigned threadShift = 18;
constexpr unsigned timeShift = 28;
constexpr Stamp locationBits = (1 << 15) - 1;
constexpr Stamp atomic = 1 << 15;
constexpr Stamp otherLanesToo = 1 << 16; // more of its warp have read the place since
constexpr Stamp otherWarpsToo = 1 << 17;
constexpr Stamp threadBits = Stamp{1023} << threadShift;
constexpr Stamp warpBits = Stamp{31} << (threadShift + 5);

constexpr Stamp at(Time time) {
    return time << timeShift;
}
constexpr Time timeOf(Stamp stamp) {
    return stamp >> timeShift;
}
constexpr unsigned threadOf(Stamp stamp) {
    return static_cast<unsigned>((stamp & threadBits) >> threadShift);
}
} // namespace stamp

class Ordering {
public:
    void startLaunch();
    void startBlock(const machine::Block& block);
    void resumeBlock(const machine::Block& block);
    void barrier(const machine::Block& block);
    void warpSync(const machine::Warp& warp, machine::LaneMask lanes);
    void fence(const machine::Warp& warp, bool blockScope);
    void acquire(const machine::Access& access);
    void release(const machine::Access& access);

    // What settles most questions with a comparison or two.
    struct View {
        Stamp horizon = 0;    // anything before it is from an earlier launch, or in shared memory from before a barrier
        Stamp resumed = 0;    // anything since is this block's
        Stamp phase = 0;      // and since its last barrier
        Stamp now = 0;        // for the warp's lane 0
        bool settles = false; // nothing but barriers has ordered this warp

        bool plainlyOrders(Stamp earlier, Stamp mine) const {
            return (earlier < horizon) |
                   ((earlier >= resumed) & ((earlier < phase) | (((earlier ^ mine) & stamp::threadBits) == 0)));
        }
    };
    View viewOf(const machine::Warp& warp, bool ofSharedMemory) const {
        const BlockState& block = blocks_[warp.block->slot];
        const WarpState& state = warps_[warp.slot];
        return {stamp::at(ofSharedMemory ? block.phase : launchStart_), stamp::at(block.resumed),
                stamp::at(block.phase), stamp::at(clock_) | Stamp{warp.index} * machine::warpSize << stamp::threadShift,
                block.resumed == block.started && state.lastSync < block.phase && block.acquired == 0 &&
                    state.acquired == 0};
    }

    bool orders(Stamp earlier, const machine::Warp& warp, unsigned lane) const;
    // For an ordered read: whether others that read the place after it are still unordered.
    bool hidesUnorderedReaders(Stamp read, const machine::Warp& warp) const;
    bool hasSeenAtomics() const { return hasSeenAtomics_; }
    uint64_t blockOf(Stamp earlier) const;
    bool hasFenced(const machine::Warp& warp) const { return warps_[warp.slot].fenced != ByScope{}; }

private:
    // Indexed by blockScope.
    using ByScope = std::array<Time, 2>;

    struct Publisher {
        ByScope fenced{};    // accesses before this are ready to be published
        ByScope published{}; // and before this, they have been
        Time latest = 0;     // when it last published
        Time acquired = 0;   // it knows of what anyone published up to then
    };
    struct BlockState : Publisher {
        Time started = 0, resumed = 0, phase = 0;
    };
    struct WarpState : Publisher {
        Time allSynced = 0, lastSync = 0;
        std::vector<machine::Lanes<Time>> pairsSynced; // only after a __syncwarp of some lanes
    };
    struct Publication {
        Time upTo;
        Time at;
    };

    void publish(Publisher& publisher, uint64_t block, unsigned warp);
    bool isPublished(uint64_t block, unsigned warp, bool blockScope, Time access, Time acquired) const;

    Time clock_ = 0;
    Time launchStart_ = 0;
    bool hasSeenAtomics_ = false;    // in global memory
    std::vector<BlockState> blocks_; // by slot
    std::vector<WarpState> warps_;
    std::vector<std::pair<Time, uint64_t>> turns_; // when each block began to run
    std::unordered_map<uint64_t, std::vector<Publication>> publications_;
    std::unordered_map<uint64_t, Time> flags_; // the latest publication that each atomic place carries
};

} // namespace warpwise::checkers
