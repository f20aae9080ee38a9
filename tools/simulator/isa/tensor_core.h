// The arithmetic of a matrix product, to the bit. docs/simulator.md describes how a tensor core rounds.
#pragma once

#include "simulator/isa/matrix.h"

namespace warpwise::isa {

enum class Multiplier : uint8_t { wmma, mma, wgmma };

// The variants of a product of single bits.
enum BitProduct : uint8_t { byXor, byAnd };

// Adds a × b to the sums, which then have the Mode's type.
void multiplyAndAdd(const Matrix& a, const Matrix& b, Matrix& sums, const Mode& mode, const device::Profile& gpu,
                    Multiplier multiplier);

} // namespace warpwise::isa
