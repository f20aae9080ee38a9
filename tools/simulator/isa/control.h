// The Handlers of branches, which the assembler chooses once it knows where each block lies.
#pragma once

#include "simulator/isa/table.h"

namespace warpwise::isa {

enum class BranchWhen : uint8_t { always, isTrue, isFalse };
Handler branch(BranchWhen when, bool backward);

} // namespace warpwise::isa
