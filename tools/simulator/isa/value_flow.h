// Follows addresses and loaded values through a function as -G wrote it, where they still have the source's shape.
#pragma once

#include "simulator/isa/builder.h"

namespace warpwise::isa {

// Tells each access which pointer it came from, and each store whether it holds arithmetic. An index into a row or a
// field becomes an "element" instruction, which knows its bound.
void followValues(Builder& b);

} // namespace warpwise::isa
