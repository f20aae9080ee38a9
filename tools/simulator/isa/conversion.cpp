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

double floatSource(const Mode& mode, const Inputs& in) {
    return decode(mode.sourceType, in[0], mode.flushSubnormals && mode.sourceType == Type::f32);
}

uint64_t floatToInteger(const Mode& mode, const Inputs& in) {
    const double value = floatSource(mode, in);
    if (std::isnan(value)) {
        const bool givesTopBit = mode.sourceType == Type::f64 || ptx::bitsOf(mode.type) == 64;
        return givesTopBit ? static_cast<uint64_t>(numberOf(mode.type, uint64_t{1} << (ptx::bitsOf(mode.type) - 1)))
                           : 0;
    }
    const long double whole = std::clamp(roundToInteger(value, mode.rounding), -0x1p65L, 0x1p65L);
    return static_cast<uint64_t>(clampTo(mode.type, static_cast<Int128>(whole)));
}

uint64_t floatToFloat(const Mode& mode, const Inputs& in) {
    const double value = floatSource(mode, in);
    // Two conversions are made of integer instructions, which know of no NaN.
    if (std::isnan(value) && mode.sourceType == Type::bf16 && mode.type == Type::f32) return (in[0] & 0xffff) << 16;
    if (!std::isfinite(value) && mode.rounding == Rounding::nearestAway)
        return (in[0] & 0xffffe000) - (mode.staysFinite ? 0x2000 : 0);
    // Of the others, only a conversion to or from double keeps a NaN's sign and payload.
    if (std::isnan(value) && !mode.saturate && mode.sourceType == Type::f64 && mode.type != Type::f64) {
        const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
        if (mode.type == Type::bf16) return bits >> 16;
        return mode.type == Type::f32 ? bits : (bits >> 16 & 0xfe00) | (bits >> 13 & 0x3ff);
    }
    Mode result = mode;
    result.flushSubnormals &= mode.type == Type::f32;
    return encodeResult(mode.type, mode.variant != 0 ? roundToInteger(value, mode.rounding) : value, result);
}

// From two floats, the high half's first, or from another pair.
uint64_t floatsToPair(const Mode& mode, const Inputs& in) {
    Mode each = mode;
    each.type = ptx::elementOf(mode.type);
    each.sourceType = ptx::elementOf(mode.sourceType);
    const bool isFromPair = ptx::isPair(mode.sourceType);
    const uint64_t high = floatToFloat(each, {isFromPair ? in[0] >> ptx::bitsOf(each.sourceType) : in[0]});
    return high << ptx::bitsOf(each.type) | floatToFloat(each, {in[isFromPair ? 0 : 1]});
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
    if (ptx::bytesOf(mode.sourceType) == 0) return false;
    if (ptx::isFloat(mode.sourceType) != FromFloat || ptx::isFloat(mode.type) != ToFloat) return false;
    mode.saturate = mnemonic.take("sat");
    const unsigned rounding = mnemonic.takeOneOf({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
    mode.rounding = static_cast<Rounding>(rounding % 4);
    mode.variant = static_cast<uint8_t>(rounding / 4); // to a whole number
    if (mnemonic.take("rna")) mode.rounding = Rounding::nearestAway;
    mode.flushSubnormals = mnemonic.take("ftz");
    mode.isRectified = mnemonic.take("relu");
    mode.staysFinite = mnemonic.take("satfinite");
    return true;
}

[[gnu::cold]] bool decodePair(Mnemonic& mnemonic, Mode& mode) {
    return ptx::isPair(mode.type) && decodeConversion<true, true>(mnemonic, mode);
}

// With no modifier, it only moves bits.
[[gnu::cold]] bool decodeResizing(Mnemonic& mnemonic, Mode& mode) {
    return mnemonic.understood() && decodeConversion<false, false>(mnemonic, mode);
}

constexpr Entry conversionRows[] = {
    arithmetic("cvt", 72, Pipe::conversion, "www?", packIntegers, decodePacking),
    arithmetic("cvt", 80, Pipe::conversion, "ts?", floatsToPair, decodePair),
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
