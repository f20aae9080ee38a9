// Shuffles, votes, matches and __syncwarp. Lanes meet when they name the same mask in the same kind of operation,
// even at different lines.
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
    sync
};

// The first input is the mask.
const Op* warpSync(Warp& warp, const Op& op);
bool completeWarpSyncs(Warp& warp);
// For lanes whose mask names others that will never come. False when there are none.
bool forceWarpSyncs(Warp& warp);

} // namespace warpwise::machine
