// The lowering that loads, stores, atomics and fences share.
#pragma once

#include "simulator/isa/builder.h"

namespace warpwise::isa {

// For an instruction that changes only how fast a GPU is.
void lowerHint(Builder& b, Mnemonic& mnemonic, const Operands& operands);

// Takes the scope, and whether it acquires and releases.
void takeOrdering(Mnemonic& mnemonic, MemoryOrder& order);
MemoryOrder takeOrder(Mnemonic& mnemonic, AccessKind kind);
// Returns the address's base, which is an access's first input. The operation gets its offset and its order.
Value lowerAccess(Builder& b, Operation& operation, Mnemonic& mnemonic, AccessKind kind, const ptx::Operand& where,
                  ptx::Space space);

} // namespace warpwise::isa
