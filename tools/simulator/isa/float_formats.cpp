#include "simulator/isa/float_formats.h"

#include <algorithm>
#include <cmath>

namespace warpwise::isa {
namespace {

using ptx::Type;

uint64_t flush(Type type, uint64_t bits) {
    const Format format = formatOf(type);
    return (bits & format.infinity()) == 0 ? bits & format.sign() : bits;
}

double decodeE4m3(uint64_t bits) {
    const auto field = static_cast<int>(bits >> 3 & 15);
    const auto units = static_cast<double>((bits & 7) + (field != 0 ? 8 : 0));
    const double magnitude = (bits & 0x7f) == 0x7f ? NAN : std::ldexp(units, std::max(field, 1) - 10);
    return (bits & 0x80) != 0 ? -magnitude : magnitude;
}

uint64_t largestOf(Type type) {
    return type == Type::e4m3 ? 0x7e : formatOf(type).infinity() - 1;
}

unsigned paddingOf(Type type) {
    return type == Type::tf32 ? 13 : 0;
}

uint64_t encodeFields(Type type, long double value, Rounding rounding) {
    const Format format = formatOf(type);
    if (std::isnan(value)) return format.sign() - 1;
    const uint64_t sign = std::signbit(value) ? format.sign() : 0;
    if (value == 0) return sign;
    if (std::isinf(value)) return sign | (largestOf(type) + 1);
    const int exponent = std::max(std::ilogb(value), format.smallestExponent());
    const long double units = roundToInteger(std::scalbn(value, format.fractionBits - exponent), rounding);
    // The leading one, or a carry out of the fraction, adds to the exponent's field.
    const auto field = static_cast<uint64_t>(std::min(exponent - format.smallestExponent(), 1 << format.exponentBits));
    const uint64_t magnitude = (field << format.fractionBits) + static_cast<uint64_t>(std::fabs(units));
    if (magnitude <= largestOf(type)) return sign | magnitude;
    const bool staysBelow = rounding == Rounding::towardZero || rounding == (sign != 0 ? Rounding::up : Rounding::down);
    return sign | (largestOf(type) + (staysBelow ? 0 : 1));
}

} // namespace

double decode(Type type, uint64_t bits, bool flushSubnormals) {
    if (flushSubnormals) bits = flush(type, bits);
    if (type == Type::f64) return std::bit_cast<double>(bits);
    if (type == Type::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (type == Type::tf32) return decode(Type::f32, bits & ~lowBits(paddingOf(type)));
    if (type == Type::bf16) return decode(Type::f32, bits << 16);
    if (type == Type::e5m2) return decode(Type::f16, bits << 8);
    if (type == Type::e4m3) return decodeE4m3(bits);
    // Moved into a double's fields, a half needs only the difference of the two biases.
    const bool isFinite = (bits & 0x7c00) != 0x7c00;
    const uint64_t moved = (bits & 0x8000) << 48 | (bits & 0x7fff) << 42;
    return isFinite ? std::bit_cast<double>(moved) * 0x1p1008
                    : std::bit_cast<double>(moved | formatOf(Type::f64).infinity());
}

long double roundToInteger(long double value, Rounding rounding) {
    switch (rounding) {
        case Rounding::nearest: return std::rint(value);
        case Rounding::towardZero: return std::trunc(value);
        case Rounding::down: return std::floor(value);
        case Rounding::nearestAway: return std::round(value);
        default: return std::ceil(value);
    }
}

uint64_t encode(Type type, long double value, Rounding rounding) {
    if (type == Type::f64 && (rounding == Rounding::nearest || std::isnan(value))) {
        return std::bit_cast<uint64_t>(static_cast<double>(value));
    }
    if (type == Type::f32 && rounding == Rounding::nearest && !std::isnan(value))
        return std::bit_cast<uint32_t>(static_cast<float>(value));
    return encodeFields(type, value, rounding) << paddingOf(type);
}

uint64_t encodeResult(Type type, long double value, const Mode& mode) {
    if (mode.saturate) value = value > 0 ? std::min(value, 1.0L) : 0;
    if (mode.isRectified && value <= 0) value = 0;
    if (mode.staysFinite) {
        const long double largest = decode(type, largestOf(type) << paddingOf(type));
        value = std::clamp(value, -largest, largest);
    }
    const uint64_t bits = encode(type, value, mode.rounding);
    return mode.flushSubnormals ? flush(type, bits) : bits;
}

} // namespace warpwise::isa
