// cvt, between any two of the integer and floating-point types.
#include "simulator/isa/arithmetic.h"
#include "simulator/isa/float_formats.h"

#include <algorithm>
#include <cmath>

namespace warpwise::isa {
namespace {

// A result is extended by its own type, since its register may be wider.
uint64_t integerToInteger(const Mode& mode, const Inputs& in) {
    const Int128 number = numberOf(mode.sourceType, in[0]);
    const auto bits = static_cast<uint64_t>(mode.saturate ? clampTo(mode.type, number) : number);
    return static_cast<uint64_t>(numberOf(mode.type, bits));
}

uint64_t integerToFloat(const Mode& mode, const Inputs& in) {
    return encodeResult(mode.type, static_cast<long double>(numberOf(mode.sourceType, in[0])), mode);
}

double source(const Mode& mode, const Inputs& in) {
    return decode(mode.sourceType, in[0], mode.flushSubnormals && mode.sourceType == Type::f32);
}

uint64_t floatToInteger(const Mode& mode, const Inputs& in) {
    const double value = source(mode, in);
    if (std::isnan(value)) {
        const bool givesTopBit = mode.sourceType == Type::f64 || ptx::bitsOf(mode.type) == 64;
        return givesTopBit ? static_cast<uint64_t>(numberOf(mode.type, uint64_t{1} << (ptx::bitsOf(mode.type) - 1)))
                           : 0;
    }
    const long double whole = std::clamp(roundToInteger(value, mode.rounding), -0x1p65L, 0x1p65L);
    return static_cast<uint64_t>(clampTo(mode.type, static_cast<Int128>(whole)));
}

uint64_t floatToFloat(const Mode& mode, const Inputs& in) {
    const double value = source(mode, in);
    // Only a conversion to or from double keeps a NaN's sign and payload.
    if (std::isnan(value) && !mode.saturate && mode.sourceType == Type::f64 && mode.type != Type::f64) {
        const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
        return mode.type == Type::f32 ? bits : (bits >> 16 & 0xfe00) | (bits >> 13 & 0x3ff);
    }
    Mode result = mode;
    result.flushSubnormals &= mode.type == Type::f32;
    return encodeResult(mode.type, mode.variant != 0 ? roundToInteger(value, mode.rounding) : value, result);
}

// cvt.pack.sat: two integers, clamped, side by side below what the third input holds.
uint64_t packIntegers(const Mode& mode, const Inputs& in) {
    const unsigned width = ptx::bitsOf(mode.type);
    const auto part = [&](unsigned i) {
        return static_cast<uint64_t>(clampTo(mode.type, numberOf(Type::s32, in[i]))) & lowBits(width);
    };
    return (in[2] << width | part(0)) << width | part(1);
}

[[gnu::cold]] bool decodePacking(Mnemonic& mnemonic, Mode& mode) {
    return ptx::bitsOf(mode.type) <= 16 && mnemonic.type(1) == Type::s32 && mnemonic.take("pack") &&
           mnemonic.take("sat");
}

template <bool FromFloat, bool ToFloat>
[[gnu::cold]] bool decodeConversion(Mnemonic& mnemonic, Mode& mode) {
    mode.sourceType = mnemonic.type(1);
    if (mode.type == Type::f16x2 || ptx::bytesOf(mode.sourceType) == 0) return false;
    if (ptx::isFloat(mode.sourceType) != FromFloat || ptx::isFloat(mode.type) != ToFloat) return false;
    mode.saturate = mnemonic.take("sat");
    const unsigned rounding = mnemonic.takeOneOf({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
    mode.rounding = static_cast<Rounding>(rounding % 4);
    mode.variant = static_cast<uint8_t>(rounding / 4); // to a whole number
    mode.flushSubnormals = mnemonic.take("ftz");
    return true;
}

// With no modifier, it only moves bits.
[[gnu::cold]] bool decodeResizing(Mnemonic& mnemonic, Mode& mode) {
    return mnemonic.understood() && decodeConversion<false, false>(mnemonic, mode);
}

constexpr Entry conversionRows[] = {
    arithmetic("cvt", 72, Pipe::conversion, "www?", packIntegers, decodePacking),
    arithmetic("cvt", 10, Pipe::integer, "ts", integerToInteger, decodeResizing, Flow::rearrange, 1),
    arithmetic("cvt", 10, Pipe::conversion, "ts", integerToInteger, decodeConversion<false, false>),
    arithmetic("cvt", 10, Pipe::conversion, "ts", integerToFloat, decodeConversion<false, true>),
    arithmetic("cvt", 10, Pipe::conversion, "ts", floatToInteger, decodeConversion<true, false>),
    arithmetic("cvt", 10, Pipe::conversion, "ts", floatToFloat, decodeConversion<true, true>),
};

} // namespace

Family conversionInstructions() {
    return conversionRows;
}

} // namespace warpwise::isa
