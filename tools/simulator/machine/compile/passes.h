// The stages that turn a PTX function into a Routine, in their order.
#pragma once

#include "simulator/machine/compile/ir.h"
#include "simulator/machine/image.h"

namespace warpwise::machine::compile {

FunctionIr lower(Image& image, const ptx::Function& function);
// Gives each register that may be read before it is written an undefined value to start with.
void markUndefinedRegisters(FunctionIr& function);
// Removes the copies and jumps that -G is full of. Every access, barrier and branch on data stays.
void simplify(FunctionIr& function);
// Two parts of simplify, which leave unused results behind.
void fuseAddressArithmetic(FunctionIr& function);
void hoistLoopInvariants(FunctionIr& function);
// The reachable blocks, each loop unbroken, and otherwise each after all that lead to it.
std::vector<uint32_t> orderBlocks(const FunctionIr& function);
std::unique_ptr<Routine> assemble(const FunctionIr& function, const std::vector<uint32_t>& order);

inline std::unique_ptr<Routine> compileFunction(Image& image, const ptx::Function& function) {
    FunctionIr ir = lower(image, function);
    markUndefinedRegisters(ir);
    if (!image.device().showsEveryLine) simplify(ir);
    return assemble(ir, orderBlocks(ir));
}

// The offset of each of a kernel's parameters among its arguments.
std::vector<uint64_t> layOutParameters(const ptx::Function& function);

} // namespace warpwise::machine::compile
