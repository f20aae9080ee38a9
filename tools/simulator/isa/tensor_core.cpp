#include "simulator/isa/tensor_core.h"

#include "simulator/isa/arithmetic.h"
#include "simulator/isa/float_formats.h"

#include <cmath>

namespace warpwise::isa {
namespace {

constexpr int32_t noExponent = -1000;    // a zero's
constexpr int32_t lowestExponent = -133; // to which terms are aligned
constexpr int factorFractionBits = 10;   // no factor has more
constexpr int termFractionBits = 25;     // nor does a tensor core keep more
constexpr unsigned mostColumns = 256;

// How a tensor core adds: so many terms at a time, each cut off this far below the largest.
struct Adder {
    unsigned terms;
    int fractionBits;
};

struct Parts {
    int32_t magnitude; // with `fractionBits` of them
    int32_t sign;      // 0 or -1
    int32_t exponent;
};

[[gnu::always_inline]] inline Parts partsOf(Format format, uint32_t bits, int fractionBits) {
    const auto field = static_cast<int32_t>(bits >> format.fractionBits & lowBits(format.exponentBits));
    const auto whole =
        static_cast<int32_t>((bits & lowBits(format.fractionBits)) | (field != 0 ? 1U << format.fractionBits : 0));
    return {whole << (fractionBits - format.fractionBits), (bits & format.sign()) != 0 ? -1 : 0,
            whole == 0 ? noExponent : std::max(field, 1) - 1 + format.smallestExponent()};
}

// Whether it is infinite, or not a number.
bool isSpecial(Type type, uint64_t bits) {
    const uint64_t ones = type == Type::e4m3 ? 0x7f : formatOf(type == Type::tf32 ? Type::f32 : type).infinity();
    return (bits & ones) == ones;
}

// A factor's elements, taken apart.
struct Factors {
    explicit Factors(const Matrix& matrix)
        : magnitudes(matrix.bits.size()), signs(matrix.bits.size()), exponents(matrix.bits.size()) {
        const Format format = formatOf(matrix.type);
        const unsigned padding = matrix.type == Type::tf32 ? 13 : 0;
        for (size_t i = 0; i < matrix.bits.size(); i++) {
            const Parts parts = partsOf(format, static_cast<uint32_t>(matrix.bits[i]) >> padding, factorFractionBits);
            magnitudes[i] = parts.magnitude;
            signs[i] = parts.sign;
            exponents[i] = parts.exponent;
        }
        for (const uint64_t bits : matrix.bits) hasSpecials |= isSpecial(matrix.type, bits);
    }

    std::vector<int32_t> magnitudes, signs, exponents;
    bool hasSpecials = false;
};

[[gnu::always_inline]] inline int32_t aligned(int32_t magnitude, int32_t sign, int32_t shift) {
    return ((magnitude >> std::min(shift, 31)) ^ sign) - sign;
}

// Halves are rounded to nearest. Floats are cut off, but overflow to infinity all the same.
uint64_t roundSum(double sum, Type type, int fractionBits) {
    const uint64_t kept =
        ~lowBits(formatOf(Type::f64).fractionBits - std::min(fractionBits, formatOf(Type::f32).fractionBits));
    const auto cut = std::bit_cast<double>(std::bit_cast<uint64_t>(sum) & kept);
    if (type == Type::f32 && std::fabs(cut) >= 0x1p-126) return std::bit_cast<uint32_t>(static_cast<float>(cut));
    const uint64_t bits = sum == 0            ? 0
                          : type == Type::f32 ? encode(type, cut, Rounding::towardZero)
                                              : encode(type, sum);
    return bits == formatOf(type).sign() ? 0 : bits;
}

// Adds terms `first` to `end` of a row of products to that row's sums.
void addTerms(const Factors& a, const Factors& b, size_t row, unsigned first, unsigned end, unsigned columns,
              uint64_t* sums, Type from, Type to, Adder adder) {
    std::array<int32_t, mostColumns> largest;
    std::array<int32_t, mostColumns> totals;
    const Format format = formatOf(from);
    const int32_t dropped = termFractionBits - adder.fractionBits;
    for (unsigned j = 0; j < columns; j++) {
        largest[j] =
            std::max(partsOf(format, static_cast<uint32_t>(sums[j]), termFractionBits).exponent, lowestExponent);
        totals[j] = 0;
    }
    for (size_t k = first; k < end; k++) {
        const int32_t own = a.exponents[row + k];
        const int32_t* exponents = &b.exponents[k * columns];
        for (unsigned j = 0; j < columns; j++) largest[j] = std::max(largest[j], own + exponents[j]);
    }
    for (size_t k = first; k < end; k++) {
        const Parts own{a.magnitudes[row + k] << (termFractionBits - 2 * factorFractionBits), a.signs[row + k],
                        a.exponents[row + k] - dropped};
        const int32_t* magnitudes = &b.magnitudes[k * columns];
        const int32_t* signs = &b.signs[k * columns];
        const int32_t* exponents = &b.exponents[k * columns];
        for (unsigned j = 0; j < columns; j++)
            totals[j] +=
                aligned(own.magnitude * magnitudes[j], own.sign ^ signs[j], largest[j] - own.exponent - exponents[j]);
    }
    for (unsigned j = 0; j < columns; j++) {
        const Parts old = partsOf(format, static_cast<uint32_t>(sums[j]), termFractionBits);
        const int64_t total =
            int64_t{totals[j]} + aligned(old.magnitude, old.sign, largest[j] - old.exponent + dropped);
        const auto unit = std::bit_cast<double>(static_cast<uint64_t>(largest[j] - adder.fractionBits + 1023) << 52);
        sums[j] = roundSum(static_cast<double>(total) * unit, to, adder.fractionBits);
    }
}

void multiplyFloats(const Matrix& a, const Matrix& b, Matrix& sums, Type result, Adder adder) {
    const Factors left(a);
    const Factors right(b);
    for (unsigned first = 0; first < a.columns; first += adder.terms) {
        const unsigned end = std::min(first + adder.terms, a.columns);
        const bool hasSpecials =
            left.hasSpecials || right.hasSpecials ||
            std::ranges::any_of(sums.bits, [&](uint64_t bits) { return isSpecial(sums.type, bits); });
        std::vector<double> plain(hasSpecials ? sums.bits.size() : 0);
        for (unsigned i = 0; i < plain.size(); i++) {
            plain[i] = decode(sums.type, sums.bits[i]);
            for (unsigned k = first; k < end; k++)
                plain[i] += decode(a.type, a.at(i / sums.columns, k)) * decode(b.type, b.at(k, i % sums.columns));
        }
        for (unsigned row = 0; row < sums.rows; row++)
            addTerms(left, right, size_t{row} * a.columns, first, end, sums.columns, &sums.at(row, 0), sums.type,
                     result, adder);
        for (unsigned i = 0; i < plain.size(); i++) {
            if (!std::isfinite(plain[i])) sums.bits[i] = encode(result, plain[i]);
        }
        sums.type = result;
    }
}

void convert(Matrix& matrix, Type type) {
    for (uint64_t& bits : matrix.bits) bits = encode(type, decode(matrix.type, bits));
    matrix.type = type;
}

// Sums that come in one type and leave in the other are floats in between.
void multiplyMixed(const Matrix& a, const Matrix& b, Matrix& sums, Type result, Adder adder) {
    convert(sums, Type::f32);
    multiplyFloats(a, b, sums, Type::f32, adder);
    convert(sums, result);
}

// Hopper's mma has no 8-bit floats. They become halves, and the old sums are added last, as in any addition.
void multiplyEightBitFloats(const Matrix& a, const Matrix& b, Matrix& sums, Adder adder) {
    // Each half of the terms has two of the four in every register.
    const auto placeOf = [&](unsigned k) { return (k & 2) * a.columns / 4 + k / 4 * 2 + k % 2; };
    Matrix left(Type::f16, a.rows, a.columns);
    Matrix right(Type::f16, b.rows, b.columns);
    for (unsigned k = 0; k < a.columns; k++) {
        for (unsigned row = 0; row < a.rows; row++)
            left.at(row, placeOf(k)) = encode(Type::f16, decode(a.type, a.at(row, k)));
        for (unsigned column = 0; column < b.columns; column++)
            right.at(placeOf(k), column) = encode(Type::f16, decode(b.type, b.at(k, column)));
    }
    Matrix products(sums.type, sums.rows, sums.columns);
    multiplyFloats(left, right, products, sums.type, {a.columns / 2, adder.fractionBits});
    for (size_t i = 0; i < sums.bits.size(); i++)
        sums.bits[i] = encode(sums.type, decode(sums.type, sums.bits[i]) + decode(sums.type, products.bits[i]));
}

// Hopper has no fourfold product either, and uses its ordinary arithmetic.
void multiplyFourfold(const Matrix& a, const Matrix& b, Matrix& sums, Type result) {
    for (unsigned row = 0; row < sums.rows; row++) {
        for (unsigned column = 0; column < sums.columns; column++) {
            float total = result == Type::f16 ? -0.0F : 0.0F;
            for (unsigned k = 0; k < a.columns; k++)
                total +=
                    static_cast<float>(decode(a.type, a.at(row, k)) * decode(b.type, b.at(k, row / 8 * 8 + column)));
            sums.at(row, column) = encode(result, total + static_cast<float>(decode(sums.type, sums.at(row, column))));
        }
    }
}

void multiplyDoubles(const Matrix& a, const Matrix& b, Matrix& sums, const Mode& mode) {
    static const Scalar fusedMultiplyAdd = decodeArithmetic("fma.rn.f64").value_or(Operation()).opcode->scalar;
    const Mode each{.type = Type::f64, .rounding = mode.rounding};
    for (unsigned i = 0; i < sums.bits.size(); i++) {
        for (unsigned k = 0; k < a.columns; k++)
            sums.bits[i] = fusedMultiplyAdd(each, {a.at(i / sums.columns, k), b.at(k, i % sums.columns), sums.bits[i]});
    }
}

void multiplyIntegers(const Matrix& a, const Matrix& b, Matrix& sums, const Mode& mode) {
    std::vector<int32_t> right(b.bits.size());
    for (size_t i = 0; i < right.size(); i++) right[i] = static_cast<int32_t>(numberOf(b.type, b.bits[i]));
    const bool differs = a.type == Type::b1 && mode.variant == byXor;
    for (unsigned row = 0; row < sums.rows; row++) {
        std::array<int32_t, mostColumns> totals{};
        for (size_t k = 0; k < a.columns; k++) {
            const auto own = static_cast<int32_t>(numberOf(a.type, a.at(row, k)));
            const int32_t* others = &right[k * b.columns];
            for (unsigned j = 0; j < sums.columns; j++) totals[j] += differs ? own ^ others[j] : own * others[j];
        }
        for (unsigned j = 0; j < sums.columns; j++) {
            const Int128 total = numberOf(Type::s32, sums.at(row, j)) + totals[j];
            sums.at(row, j) = static_cast<uint32_t>(mode.staysFinite ? clampTo(Type::s32, total) : total);
        }
    }
}

} // namespace

void multiplyAndAdd(const Matrix& a, const Matrix& b, Matrix& sums, const Mode& mode, const device::Profile& gpu,
                    Multiplier multiplier) {
    constexpr Adder forEightBits{32, 13};
    const unsigned termsOfTf32 = multiplier == Multiplier::wmma ? 4 : gpu.termsPerSum / 2;
    const Adder adder{a.type == Type::tf32 ? termsOfTf32 : gpu.termsPerSum, static_cast<int>(gpu.sumFractionBits)};
    spreadUndefined(a, b, sums);
    if (!ptx::isFloat(a.type)) multiplyIntegers(a, b, sums, mode);
    else if (a.type == Type::f64) multiplyDoubles(a, b, sums, mode);
    else if (b.columns != sums.columns) multiplyFourfold(a, b, sums, mode.type);
    else if (sums.type != mode.type) multiplyMixed(a, b, sums, mode.type, adder);
    else if (ptx::bitsOf(a.type) > 8) multiplyFloats(a, b, sums, mode.type, adder);
    else if (multiplier == Multiplier::wgmma) multiplyFloats(a, b, sums, mode.type, forEightBits);
    else multiplyEightBitFloats(a, b, sums, adder);
    sums.type = mode.type;
}

} // namespace warpwise::isa
