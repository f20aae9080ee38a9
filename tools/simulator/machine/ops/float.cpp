// Floating-point arithmetic. Halves and floats are computed as doubles, which is exact enough to round just once.
// The .approx instructions are rounded correctly, so their last bits may differ from a GPU's.
#include "simulator/machine/ops/arithmetic.h"
#include "simulator/machine/ops/float_formats.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace warpwise::machine::ops {
namespace {

using ptx::Type;
using Function = double (*)(const Mode&, double, double, double);
using M = const Mode&;

double fusedMultiplyAdd(M mode, double a, double b, double c) {
    const double sum = std::fma(a, b, c);
    if (mode.type == Type::f64 || mode.rounding != Rounding::nearest || !std::isfinite(sum)) return sum;
    // Rounding to nearest twice can go wrong on a tie. Making an inexact sum odd prevents that.
    const double product = a * b;
    const double partOfC = sum - product;
    const double error = (product - (sum - partOfC)) + (c - partOfC);
    const bool isEven = (std::bit_cast<uint64_t>(sum) & 1) == 0;
    return error != 0 && isEven ? std::nextafter(sum, error * HUGE_VAL) : sum;
}

double minimum(M, double a, double b, double) {
    return std::isnan(a) ? b : std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

double maximum(M, double a, double b, double) {
    return std::isnan(a) ? b : std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

double divide(M mode, double a, double b, double) {
    const bool reciprocalVanishes = mode.variant != 0 && std::fabs(b) > 0x1p126; // div.approx multiplies by it
    return reciprocalVanishes ? a * std::copysign(0.0, b) : a / b;
}

struct Entry {
    std::string_view name;
    unsigned inputs;
    Function function;
};

const Entry entries[] = {
    {"add", 2, [](M, double a, double b, double) { return a + b; }},
    {"sub", 2, [](M, double a, double b, double) { return a - b; }},
    {"mul", 2, [](M, double a, double b, double) { return a * b; }},
    {"fma", 3, fusedMultiplyAdd},
    {"mad", 3, fusedMultiplyAdd},
    {"div", 2, divide},
    {"min", 2, minimum},
    {"max", 2, maximum},
    {"abs", 1, [](M, double a, double, double) { return std::isnan(a) ? a : std::fabs(a); }},
    {"neg", 1, [](M, double a, double, double) { return std::isnan(a) ? a : -a; }},
    {"rcp", 1, [](M, double a, double, double) { return 1 / a; }},
    {"sqrt", 1, [](M, double a, double, double) { return std::sqrt(a); }},
    {"rsqrt", 1, [](M, double a, double, double) { return 1 / std::sqrt(a); }},
    {"sin", 1, [](M, double a, double, double) { return std::sin(a); }},
    {"cos", 1, [](M, double a, double, double) { return std::cos(a); }},
    {"lg2", 1, [](M, double a, double, double) { return std::log2(a); }},
    {"ex2", 1, [](M, double a, double, double) { return std::exp2(a); }},
    {"tanh", 1, [](M, double a, double, double) { return std::tanh(a); }},
};

uint64_t evaluate(M mode, Type type, Function function, const Inputs& in, unsigned shift) {
    static constexpr int hostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    const bool seesOnlyHighWord = type == Type::f64 && mode.flushSubnormals; // rcp and rsqrt with .approx.ftz
    const uint64_t seen = seesOnlyHighWord ? ~lowBits(32) : ~uint64_t{0};
    const auto input = [&](unsigned i) { return decode(type, (in[i] & seen) >> shift, mode.flushSubnormals); };
    const bool isDirected = mode.rounding != Rounding::nearest;
    if (isDirected) std::fesetround(hostModes[static_cast<unsigned>(mode.rounding)]);
    const volatile double a = input(0); // volatile keeps the work between the two changes of mode
    const volatile double result = function(mode, a, input(1), input(2));
    if (isDirected) std::fesetround(FE_TONEAREST);
    return encodeResult(type, result, mode);
}

template <size_t Index>
uint64_t scalarOf(M mode, const Inputs& in) {
    const Function function = entries[Index].function;
    if (mode.type != Type::f16x2) return evaluate(mode, mode.type, function, in, 0);
    return evaluate(mode, Type::f16, function, in, 0) | evaluate(mode, Type::f16, function, in, 16) << 16;
}

template <size_t... Indices>
constexpr auto scalarsOf(std::index_sequence<Indices...>) {
    return std::array<Scalar, sizeof...(Indices)>{scalarOf<Indices>...};
}

uint64_t copySign(M mode, const Inputs& in) {
    const uint64_t magnitude = lowBits(ptx::bitsOf(mode.type) - 1);
    return (in[0] & ~magnitude) | (in[1] & magnitude);
}

} // namespace

std::optional<Arithmetic> decodeFloat(Opcode& opcode) {
    static constexpr auto scalars = scalarsOf(std::make_index_sequence<std::size(entries)>());
    Mode mode;
    mode.type = opcode.type();
    if (!ptx::isFloat(mode.type)) return std::nullopt;
    if (opcode.name() == "copysign") return Arithmetic(mode, copySign, mode.type, {mode.type, mode.type});
    const auto* entry = std::ranges::find(entries, opcode.name(), &Entry::name);
    if (entry == std::end(entries)) return std::nullopt;

    mode.rounding = static_cast<Rounding>(opcode.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
    mode.flushSubnormals = opcode.take("ftz");
    mode.saturate = opcode.take("sat");
    mode.variant = opcode.take("approx") ? 1 : 0;
    opcode.take("full");
    return Arithmetic(mode, scalars[entry - entries], mode.type, std::vector<Type>(entry->inputs, mode.type));
}

} // namespace warpwise::machine::ops
