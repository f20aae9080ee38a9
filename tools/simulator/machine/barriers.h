// Block-wide barriers. Threads that have ended do not count, as on the hardware.
#pragma once

#include "simulator/machine/launch.h"

namespace warpwise::machine {

enum class BarrierOperation : uint8_t { count, all, any, sync, arrive };

// The inputs are the barrier's number, a thread count or 0, and for a reduction a predicate.
const Op* arriveAtBarrier(Warp& warp, const Op& op);
bool releaseBarriers(Block& block);
// Every thread of the cluster waits, and nothing can be released.
void breakDeadlock(Cluster& cluster);

} // namespace warpwise::machine
