#include "simulator/isa/float_formats.h"

#include <algorithm>
#include <cmath>

namespace warpwise::isa {
namespace {

using ptx::Type;

struct Format {
    int fractionBits;
    int exponentBits;

    int smallestExponent() const { return 2 - (1 << (exponentBits - 1)); }
    uint64_t infinity() const { return lowBits(exponentBits) << fractionBits; }
    uint64_t sign() const { return uint64_t{1} << (fractionBits + exponentBits); }
};

Format formatOf(Type type) {
    return type == Type::f64 ? Format{52, 11} : type == Type::f32 ? Format{23, 8} : Format{10, 5};
}

uint64_t flush(Type type, uint64_t bits) {
    const Format format = formatOf(type);
    return (bits & format.infinity()) == 0 ? bits & format.sign() : bits;
}

} // namespace

double decode(Type type, uint64_t bits, bool flushSubnormals) {
    if (flushSubnormals) bits = flush(type, bits);
    if (type == Type::f64) return std::bit_cast<double>(bits);
    if (type == Type::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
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
        default: return std::ceil(value);
    }
}

uint64_t encode(Type type, long double value, Rounding rounding) {
    const Format format = formatOf(type);
    if (type == Type::f64 && (rounding == Rounding::nearest || std::isnan(value))) {
        return std::bit_cast<uint64_t>(static_cast<double>(value));
    }
    if (std::isnan(value)) return format.sign() - 1;
    if (type == Type::f32 && rounding == Rounding::nearest) return std::bit_cast<uint32_t>(static_cast<float>(value));

    const uint64_t sign = std::signbit(value) ? format.sign() : 0;
    if (value == 0) return sign;
    if (std::isinf(value)) return sign | format.infinity();
    const int exponent = std::max(std::ilogb(value), format.smallestExponent());
    const long double units = roundToInteger(std::scalbn(value, format.fractionBits - exponent), rounding);
    // The leading one, or a carry out of the fraction, adds to the exponent's field.
    const auto field = static_cast<uint64_t>(std::min(exponent - format.smallestExponent(), 1 << format.exponentBits));
    const uint64_t magnitude = (field << format.fractionBits) + static_cast<uint64_t>(std::fabs(units));
    if (magnitude < format.infinity()) return sign | magnitude;
    const bool roundsAway = rounding == Rounding::nearest || rounding == (sign != 0 ? Rounding::down : Rounding::up);
    return sign | (roundsAway ? format.infinity() : format.infinity() - 1);
}

uint64_t encodeResult(Type type, long double value, const Mode& mode) {
    if (mode.saturate) value = value > 0 ? std::min(value, 1.0L) : 0;
    const uint64_t bits = encode(type, value, mode.rounding);
    return mode.flushSubnormals ? flush(type, bits) : bits;
}

} // namespace warpwise::isa
