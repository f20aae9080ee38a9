// Instructions whose result depends on their inputs alone. Each has a Scalar that defines it for one lane; the
// common ones also have a vectorised Handler.
#pragma once

#include "simulator/isa/builder.h"

namespace warpwise::isa {

// The type that a letter of the operation's signature stands for. The result is number 0.
ptx::Type operandType(const Operation& operation, size_t number);
void lowerArithmetic(Builder& b, Mnemonic& mnemonic, const Operands& operands);
Handler arithmeticHandler(const Operation& operation);

// A row of the table.
constexpr Entry arithmetic(std::string_view name, unsigned leastArchitecture, Pipe pipe, std::string_view signature,
                           Scalar scalar, decltype(Entry::decode) decode, Flow flow = Flow::compute,
                           uint8_t dataInputs = 0) {
    return {{name, leastArchitecture, pipe, Role::pure, flow, dataInputs, signature, scalar},
            lowerArithmetic,
            arithmeticHandler,
            decode};
}

// For a row that no PTX instruction leads to directly.
constexpr Entry internal(Entry entry) {
    entry.lower = nullptr;
    return entry;
}

using ptx::Type;
using M = const Mode&;
using In = const Inputs&;

__extension__ using Int128 = __int128;

// The number that a register holds, when read as `type`.
inline Int128 numberOf(ptx::Type type, uint64_t bits) {
    if (ptx::isSigned(type)) return signExtend(bits, ptx::bitsOf(type));
    return bits & lowBits(ptx::bitsOf(type));
}

inline Int128 clampTo(ptx::Type type, Int128 number) {
    const Int128 highest = lowBits(ptx::bitsOf(type) - (ptx::isSigned(type) ? 1 : 0));
    const Int128 lowest = ptx::isSigned(type) ? -highest - 1 : 0;
    return number < lowest ? lowest : number > highest ? highest : number;
}

} // namespace warpwise::isa
