// The passes over a function, in the order in which they run.
#pragma once

#include "simulator/ir/function.h"

namespace warpwise::ir {

// Gives each register that may be read before it is written an undefined value to start with, by this opcode.
void markUndefinedRegisters(Function& function, const Opcode& undefine);
// Removes the copies and jumps that -G is full of. Every access, barrier and branch on data stays.
void simplify(Function& function, const Opcode& multiplyAdd);
// Two parts of simplify, which leave unused results behind.
void fuseAddressArithmetic(Function& function, const Opcode& multiplyAdd);
void hoistLoopInvariants(Function& function);
// The reachable blocks, each loop unbroken, and otherwise each after all that lead to it.
std::vector<uint32_t> orderBlocks(const Function& function);

} // namespace warpwise::ir
