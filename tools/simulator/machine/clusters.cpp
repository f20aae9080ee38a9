#include "simulator/machine/clusters.h"

#include "simulator/machine/transfers.h"

namespace warpwise::machine {

const Op* arriveAtCluster(Warp& warp, const Op& op) {
    Cluster& cluster = *warp.block->cluster;
    warp.atClusterBarrier |= warp.active;
    cluster.isAtBarrier = true;
    warp.launch->notify(&Observer::onPhaseArrival, warp, warp.active, cluster.barrier, Milestone());
    return &op + 1;
}

const Op* awaitCluster(Warp& warp, const Op& op) {
    if ((warp.atClusterBarrier & warp.active) != 0) return tryAgainLater(warp, op);
    warp.launch->notify(&Observer::onAwaited, warp, warp.active, warp.block->cluster->barrier.phases);
    return &op + 1;
}

bool releaseCluster(Cluster& cluster) {
    const auto hasArrived = [](const Block* block) {
        return std::ranges::all_of(block->warps,
                                   [](const Warp& warp) { return (warp.alive & ~warp.atClusterBarrier) == 0; });
    };
    if (!cluster.isAtBarrier || !std::ranges::all_of(cluster.blocks, hasArrived)) return false;
    for (Block* block : cluster.blocks) {
        for (Warp& warp : block->warps) warp.atClusterBarrier = 0;
    }
    cluster.isAtBarrier = false;
    cluster.barrier.phases.count++;
    Launch& launch = *cluster.blocks[0]->launch;
    launch.notify(&Observer::onPhaseEnd, cluster.barrier);
    launch.memoryChanges++;
    return true;
}

} // namespace warpwise::machine
