#include "simulator/machine/barriers.h"

#include "simulator/machine/collectives.h"
#include "simulator/machine/transfers.h"

#include <algorithm>

namespace warpwise::machine {
namespace {

BarrierOperation operationOf(const Op& op) {
    return static_cast<BarrierOperation>(op.mode.variant);
}

struct Tally {
    unsigned waiting = 0;
    unsigned wholeWarps = 0; // a barrier with a count takes threads a warp at a time
    unsigned expected = 0;
    unsigned votes = 0;
    Lanes<LaneMask> byWarp{};
};

Tally tally(Block& block, unsigned number) {
    Tally sum;
    block.parties.clear();
    for (Warp& warp : block.warps) {
        LaneMask arrived = 0;
        for (const Group& group : warp.waiting) {
            if (group.state != Group::State::atBarrier || group.barrier != number) continue;
            arrived |= group.lanes;
            const Op& op = *group.site.op;
            if (warp.context != group.site.context) warp.switchTo(*group.site.context);
            sum.expected = static_cast<unsigned>(warp.read(op.in[1], firstLane(group.lanes)));
            if (op.in.size() > 2) sum.votes += countLanes(warp.predicate(op.in[2]) & group.lanes);
            auto party = block.parties.begin();
            while (party != block.parties.end() && party->site != group.site) ++party;
            if (party == block.parties.end())
                party = block.parties.insert(party, {group.site, warp.threadOf(firstLane(group.lanes))});
            party->threads += countLanes(group.lanes);
        }
        sum.byWarp[warp.index] = arrived;
        sum.waiting += countLanes(arrived);
        sum.wholeWarps += arrived != 0 && arrived == warp.alive ? 1 : 0;
    }
    return sum;
}

void release(Block& block, unsigned number, const Tally& sum) {
    const Barrier barrier{block.parties, number, sum.expected == 0 ? nullptr : &sum.byWarp};
    block.launch->notify(&Observer::onBarrier, block, barrier);
    block.arrivals[number] = 0;
    block.barriersInUse &= ~laneBit(number);
    for (Warp& warp : block.warps) {
        for (Group& group : warp.waiting) {
            if (group.state != Group::State::atBarrier || group.barrier != number) continue;
            const Op& op = *group.site.op++;
            group.state = Group::State::ready;
            if (op.out.empty()) continue;
            const uint64_t results[] = {sum.votes, sum.votes == sum.waiting ? 1U : 0U, sum.votes != 0 ? 1U : 0U};
            warp.switchTo(*group.site.context);
            for (const unsigned lane : EachLane(group.lanes)) warp.write(op.out[0], lane, results[op.mode.variant]);
            warp.shadows.clear(*group.site.context, op.out[0], group.lanes);
        }
    }
}

// The usual barrier needs no tally: each warp is whole, and all wait at one plain __syncthreads().
bool releaseInStep(Block& block) {
    const Warp& first = block.warps[0];
    if (first.waiting.size() != 1 || first.waiting[0].state != Group::State::atBarrier) return false;
    const Site site = first.waiting[0].site;
    const unsigned number = first.waiting[0].barrier;
    const Op& op = *site.op;
    const bool isPlain = op.out.empty() && op.in[1].bank == Bank::constant && first.context == site.context &&
                         first.read(op.in[1], 0) == 0;
    if (!isPlain || block.barriersInUse != laneBit(number)) return false;
    unsigned threads = 0;
    for (const Warp& warp : block.warps) {
        if (warp.waiting.size() != 1 || warp.waiting[0].site != site ||
            warp.waiting[0].state != Group::State::atBarrier)
            return false;
        threads += countLanes(warp.alive);
    }
    const BarrierParty party{site, first.threadOf(firstLane(first.alive)), threads};
    block.launch->notify(&Observer::onBarrier, block, Barrier{std::span(&party, 1), number});
    block.arrivals[number] = block.barriersInUse = 0;
    for (Warp& warp : block.warps) {
        warp.waiting[0].site.op++;
        warp.waiting[0].state = Group::State::ready;
    }
    return true;
}

} // namespace

const Op* arriveAtBarrier(Warp& warp, const Op& op) {
    const unsigned number = warp.read(op.in[0], firstLane(warp.active)) % Block::barrierCount;
    if (operationOf(op) == BarrierOperation::arrive) {
        warp.launch->notify(&Observer::onArrival, warp, number);
        warp.block->arrivals[number] += countLanes(warp.active);
        return &op + 1;
    }
    if (op.in.size() > 2) requireDefined(warp, op, op.in[2], Use::branch);
    warp.block->barriersInUse |= laneBit(number);
    warp.suspend(warp.siteOf(op), warp.active, Group::State::atBarrier);
    warp.waiting.back().barrier = static_cast<uint8_t>(number);
    return suspended;
}

bool releaseBarriers(Block& block) {
    if (releaseInStep(block)) return true;
    unsigned alive = 0;
    for (const Warp& warp : block.warps) alive += countLanes(warp.alive);
    bool released = false;
    for (const unsigned number : EachLane(block.barriersInUse)) {
        const Tally sum = tally(block, number);
        const bool complete = sum.expected == 0 ? sum.waiting == alive
                                                : sum.wholeWarps * warpSize + block.arrivals[number] >= sum.expected;
        if (complete) release(block, number, sum);
        released |= complete;
    }
    return released;
}

void breakDeadlock(Cluster& cluster) {
    bool forced = false;
    for (Block* block : cluster.blocks) {
        for (const Warp& warp : block->warps) stopForIncompleteWarp(warp);
        for (Warp& warp : block->warps) forced |= forceWarpSyncs(warp);
    }
    if (forced) return;
    for (const Block* block : cluster.blocks) stopForUnfinishedProducts(*block);
    const Block& block = **std::ranges::find(cluster.blocks, false, &Block::hasEnded);
    Outcome outcome{Outcome::Kind::deadlock, {}, {block.index, 0}, {}};
    for (const Warp& warp : block.warps) {
        for (const Group& group : warp.waiting) outcome.locations.push_back(group.site.location());
    }
    throw Outcome(std::move(outcome));
}

} // namespace warpwise::machine
