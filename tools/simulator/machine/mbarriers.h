// An mbarrier's phase ends when its arrivals and its bytes have all come. A wait for one blocks, as try_wait may, and
// fails only when nothing else in the cluster can move.
#pragma once

#include "simulator/machine/launch.h"

namespace warpwise::machine {

// These take an address from each of the lanes. Lanes with the same one are best given together.
void setUpMbarrier(Warp& warp, const Op& op, unsigned lane, uint64_t at, int64_t arrivals);
Mbarrier& mbarrierAt(Warp& warp, const Op& op, LaneMask lanes, uint64_t at);
void invalidate(Mbarrier& barrier);

// Returns the token that a wait can take.
uint64_t arrive(Warp& warp, const Op& op, unsigned lane, Mbarrier& barrier, int64_t count);
void expectBytes(Mbarrier& barrier, int64_t bytes);

void completeOn(Mbarrier& barrier, Transfer& bulk, uint32_t bytes);
// The lanes arrive once the copies that they have started so far have landed.
void arriveAfterCopies(Warp& warp, LaneMask lanes, Mbarrier& barrier);

// Lands transfers until the current phase ends, if they can end it.
void finishPhase(Mbarrier& barrier);

constexpr uint64_t phaseOfToken(uint64_t token) {
    return token >> 32;
}

// The Handler of a wait. Its inputs are an address, and a token or, with a variant of 1, a parity.
const Op* awaitPhase(Warp& warp, const Op& op);

// Makes the waits of the cluster fail, and is false if there are none. Ends the launch if that has long changed
// nothing.
bool timeOutWaits(Cluster& cluster, bool othersMayHelp);

} // namespace warpwise::machine
