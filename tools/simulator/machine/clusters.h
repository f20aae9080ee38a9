// The barrier of a cluster. As at a block's, threads that have ended do not count.
#pragma once

#include "simulator/machine/launch.h"

namespace warpwise::machine {

const Op* arriveAtCluster(Warp& warp, const Op& op);
const Op* awaitCluster(Warp& warp, const Op& op);

// False if some threads have yet to come, or none has.
bool releaseCluster(Cluster& cluster);

} // namespace warpwise::machine
