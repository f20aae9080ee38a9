// Instructions whose result depends on their inputs alone. Each has a Scalar that defines it for one lane; the
// common ones also have a vectorised Handler.
#pragma once

#include "simulator/machine/ops/opcode.h"

namespace warpwise::machine::ops {

struct Arithmetic {
    Op op;
    ptx::Type result = ptx::Type::none;
    std::vector<ptx::Type> inputs;

    Arithmetic(const Mode& mode, Scalar scalar, ptx::Type resultType, std::vector<ptx::Type> inputTypes,
               Flow flow = Flow::compute, uint8_t dataInputs = 0);
};

std::optional<Arithmetic> decodeArithmetic(Opcode& opcode);

// The families behind decodeArithmetic. Each gives nothing for an opcode that is not its own.
std::optional<Arithmetic> decodeInteger(Opcode& opcode);
std::optional<Arithmetic> decodeBits(Opcode& opcode);
std::optional<Arithmetic> decodeVideo(Opcode& opcode);
std::optional<Arithmetic> decodeFloat(Opcode& opcode);
std::optional<Arithmetic> decodeComparison(Opcode& opcode);
std::optional<Arithmetic> decodeConversion(Opcode& opcode);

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

} // namespace warpwise::machine::ops
