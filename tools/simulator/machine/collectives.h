// Shuffles, votes, matches, reductions and __syncwarp. Lanes meet when they name the same mask in the same kind of
// operation, even at different lines.
#pragma once

#include "simulator/machine/warp.h"

namespace warpwise::machine {

enum class WarpOperation : uint8_t {
    shuffleUp,
    shuffleDown,
    shuffleButterfly,
    shuffleIndex,
    voteAll,
    voteAny,
    voteUniform,
    voteBallot,
    matchAny,
    matchAll,
    sync,
    elect,
    reduceAdd,
    reduceMinimum,
    reduceMaximum,
    reduceAnd,
    reduceOr,
    reduceXor
};

// The first input is the mask.
const Op* warpSync(Warp& warp, const Op& op);
bool completeWarpSyncs(Warp& warp);
// For lanes whose mask names others that will never come. False when there are none.
bool forceWarpSyncs(Warp& warp);

// For an instruction that all 32 lanes must run together. False if the running ones have been put aside to wait.
bool gatherWholeWarp(Warp& warp, const Op& op);

template <Handler Run>
const Op* asWholeWarp(Warp& warp, const Op& op) {
    return warp.active == allLanes || gatherWholeWarp(warp, op) ? Run(warp, op) : suspended;
}

// Ends the launch if lanes wait at such an instruction, for others that will never come.
void stopForIncompleteWarp(const Warp& warp);

} // namespace warpwise::machine
