#include "checkers/activity.h"

#include "machine/launch.h"

#include <utility>

namespace warpwise::checkers {

using namespace machine;

void ActivityCounter::onBlockStart(const Block& block) {
    stores_.resize(std::max<size_t>(stores_.size(), block.warps.back().slot + 1));
}

void ActivityCounter::onBlockEnd(const Block& block) {
    // Lane by lane first, so that the lanes are folded only once for the block.
    Lanes<uint32_t> storingByLane{};
    Lanes<uint32_t> mostByLane{};
    for (const Warp& warp : block.warps) {
        const Lanes<uint32_t> stores = std::exchange(stores_[warp.slot], {});
        for (unsigned lane = 0; lane < warpSize; lane++) {
            storingByLane[lane] += stores[lane] != 0 ? 1 : 0;
            mostByLane[lane] = std::max(mostByLane[lane], stores[lane]);
        }
    }
    uint32_t storing = 0;
    uint32_t most = 0;
    for (unsigned lane = 0; lane < warpSize; lane++) {
        storing += storingByLane[lane];
        most = std::max(most, mostByLane[lane]);
    }
    activity_.storingThreads += storing;
    activity_.mostStoresByAThread = std::max<uint64_t>(activity_.mostStoresByAThread, most);
}

void ActivityCounter::onAccess(const Access& access) {
    const LaneMask lanes = access.lanes;
    const unsigned threads = countLanes(lanes);
    const auto kind = static_cast<size_t>(access.kind());
    if (access.site.op->order.isCompareAndSwap) activity_.compareAndSwaps += threads;
    if (access.region->kind == Region::Kind::shared) activity_.shared[kind] += threads;
    if (access.region->kind == Region::Kind::constant) activity_.constantLoads += threads;
    if (!access.region->isGlobal()) return;
    activity_.global[kind] += threads;
    if (access.kind() == AccessKind::load) return;
    Lanes<uint32_t>& stores = stores_[access.warp->slot];
    for (unsigned lane = 0; lane < warpSize; lane++) stores[lane] += (laneBits<uint32_t>[lane] & lanes) != 0 ? 1 : 0;
}

} // namespace warpwise::checkers
