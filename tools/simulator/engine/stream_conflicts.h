// Work in different streams that touches the same bytes, with nothing to order it.
#pragma once

#include "simulator/engine/queue.h"

namespace warpwise::engine {

// Judges work that has just finished against what finished before, and notes what flags have ordered before it.
void reportConflicts(Runtime& runtime, Work& later, const std::deque<Work>& recent);

} // namespace warpwise::engine
