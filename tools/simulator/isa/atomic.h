// The operations of atomics, which asynchronous reductions share.
#pragma once

#include "simulator/isa/table.h"

namespace warpwise::isa {

// Puts the operation into the Mode's variant. False if the mnemonic names none.
bool takeAtomicOperation(Mnemonic& mnemonic, Mode& mode);

// What a place holds afterwards. `c` is the new value of a compare-and-swap.
uint64_t combine(const Mode& mode, uint64_t old, uint64_t b, uint64_t c, bool inGlobalMemory);

} // namespace warpwise::isa
