// The special registers that describe a block's cluster.
#pragma once

#include "simulator/isa/builder.h"

namespace warpwise::isa {

// Nothing for any other name.
std::optional<Value> readClusterRegister(Builder& b, std::string_view name);

} // namespace warpwise::isa
