// Half, float and double values to and from their bits, as the hardware rounds them.
#pragma once

#include "simulator/isa/table.h"

namespace warpwise::isa {

// Every float NaN that the hardware computes is this one.
constexpr uint32_t canonicalNan = 0x7fffffff;

double decode(ptx::Type type, uint64_t bits, bool flushSubnormals = false);
// A long double holds any 64-bit integer exactly, so a value is rounded only once.
uint64_t encode(ptx::Type type, long double value, Rounding rounding = Rounding::nearest);
// Also applies .sat and .ftz.
uint64_t encodeResult(ptx::Type type, long double value, const Mode& mode);
long double roundToInteger(long double value, Rounding rounding);

} // namespace warpwise::isa
