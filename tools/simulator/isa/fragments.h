// The layouts of fragments. Those of mma and wgmma are in the PTX manual. Those of wmma, which it leaves open, are an
// H100's.
#pragma once

#include "simulator/isa/builder.h"
#include "simulator/machine/fragment.h"

namespace warpwise::isa {

enum class Factor : uint8_t { a, b, sums };

// What an instruction's mnemonic says of its matrices, beyond a Mode. It is an Op's immediate.
struct ProductShape {
    // Takes the "m16n8k16".
    static ProductShape takenFrom(Mnemonic& mnemonic);
    static ProductShape of(const Operation& op) { return std::bit_cast<ProductShape>(op.immediate); }
    int64_t asImmediate() const { return std::bit_cast<int64_t>(*this); }

    // mma.m8n8k4 on halves does four products at once, and has layouts of its own.
    bool isFourfold(ptx::Type factors) const { return m == 8 && k == 4 && factors == ptx::Type::f16; }

    uint16_t n = 0, k = 0;
    uint8_t m = 0;
    ptx::Type addendType = ptx::Type::none;
    bool isWmma = false;
    uint8_t byColumns = 0; // a bit for each Factor
};

// It lasts as long as the thread does. A fourfold product's matrices stand one below, or beside, the other.
const Fragment& fragmentOf(ProductShape shape, Factor which, ptx::Type type, bool isFourfold = false);

// The type that an instruction's operands have for a fragment.
constexpr ptx::Type registerTypeOf(ptx::Type element) {
    return element == ptx::Type::f64 ? ptx::Type::f64 : ptx::Type::b32;
}

} // namespace warpwise::isa
