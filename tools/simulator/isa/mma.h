// What the lowering of mma, wmma.mma and wgmma shares.
#pragma once

#include "simulator/isa/fragments.h"

namespace warpwise::isa {

// Takes the types of the factors, the rounding, .satfinite, and the operation on single bits.
void takeProductModifiers(Mnemonic& mnemonic, Mode& mode);

// Throws Unsupported unless the list has a register for each of the fragment's.
std::vector<Value> readRegistersOf(Builder& b, const ptx::Operand& list, const Fragment& fragment);

} // namespace warpwise::isa
