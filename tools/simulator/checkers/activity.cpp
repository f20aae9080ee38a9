#include "simulator/checkers/activity.h"

#include "simulator/machine/launch.h"

#include <utility>

namespace warpwise::checkers {

using namespace machine;

void ActivityCounter::onBlockStart(const Block& block) {
    stores_.resize(std::max<size_t>(stores_.size(), block.warps.back().slot + 1));
}

void ActivityCounter::onBlockEnd(const Block& block) {
    for (const Warp& warp : block.warps) {
        Stores& stores = stores_[warp.slot];
        uint32_t most = 0;
        if (stores.lanesWithMore != 0) {
            for (uint32_t& more : stores.more) most = std::max(most, std::exchange(more, 0));
        }
        activity_.storingThreads += stores.byEveryLane != 0 ? warpSize : countLanes(stores.lanesWithMore);
        activity_.mostStoresByAThread = std::max<uint64_t>(activity_.mostStoresByAThread, stores.byEveryLane + most);
        stores.byEveryLane = stores.lanesWithMore = 0;
    }
}

void ActivityCounter::add(const Activity& other) {
    activity_.storingThreads += other.storingThreads;
    activity_.mostStoresByAThread = std::max(activity_.mostStoresByAThread, other.mostStoresByAThread);
    for (size_t kind = 0; kind < other.global.size(); kind++) {
        activity_.global[kind] += other.global[kind];
        activity_.shared[kind] += other.shared[kind];
    }
    activity_.constantLoads += other.constantLoads;
    activity_.compareAndSwaps += other.compareAndSwaps;
    activity_.barriers += other.barriers;
    activity_.shuffles += other.shuffles;
    activity_.loadedBytes += other.loadedBytes;
    activity_.bytesStoredOnHost += other.bytesStoredOnHost;
    activity_.bytesLoadedFromHost += other.bytesLoadedFromHost;
}

void ActivityCounter::onAccess(const Access& access) {
    if (access.pipe() == ir::Pipe::barrier) return;
    const LaneMask lanes = access.lanes;
    const unsigned threads = countLanes(lanes);
    const auto kind = static_cast<size_t>(access.kind());
    if (access.site.op->order.isCompareAndSwap) activity_.compareAndSwaps += threads;
    if (access.region->kind == Region::Kind::shared) activity_.shared[kind] += threads;
    const uint64_t bytes = uint64_t{threads} * access.size;
    if (access.region->kind == Region::Kind::constant) {
        activity_.constantLoads += threads;
        activity_.loadedBytes += bytes;
    }
    if (!access.region->isGlobal()) return;
    activity_.global[kind] += threads;
    if (access.kind() == AccessKind::load) {
        activity_.loadedBytes += bytes;
        if (access.region->isOnHost()) activity_.bytesLoadedFromHost += bytes;
        return;
    }
    if (access.kind() == AccessKind::store && access.region->isOnHost()) activity_.bytesStoredOnHost += bytes;
    Stores& stores = stores_[access.warp->slot];
    if (lanes == allLanes) {
        stores.byEveryLane++;
        return;
    }
    stores.lanesWithMore |= lanes;
    for (unsigned lane = 0; lane < warpSize; lane++)
        stores.more[lane] += (laneBits<uint32_t>[lane] & lanes) != 0 ? 1 : 0;
}

} // namespace warpwise::checkers
