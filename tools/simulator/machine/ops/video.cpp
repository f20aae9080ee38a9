// The "video" instructions behind __vabsdiffu4 and its kin, on whole words or on their halves or bytes.
#include "simulator/machine/ops/arithmetic.h"

#include <algorithm>

namespace warpwise::machine::ops {
namespace {

using ptx::Type;

enum Operation : uint8_t { add, subtract, difference, minimum, maximum, average, shiftLeft, shiftRight };
constexpr uint8_t operationBits = 7, accumulates = 8, wraps = 16;

Int128 apply(uint8_t variant, Int128 a, Int128 b) {
    const auto count = static_cast<unsigned>((variant & wraps) != 0 ? b & 31 : std::min<Int128>(b, 32));
    switch (variant & operationBits) {
        case add: return a + b;
        case subtract: return a - b;
        case difference: return a < b ? b - a : a - b;
        case minimum: return std::min(a, b);
        case maximum: return std::max(a, b);
        case average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
        case shiftLeft: return a * (Int128{1} << count);
        default: return a >> count;
    }
}

template <unsigned Parts>
uint64_t video(const Mode& mode, const Inputs& in) {
    constexpr unsigned width = 32 / Parts;
    // The 8- and 16-bit types come just before the 32-bit one of their kind.
    const auto narrowed = [](Type type) { return static_cast<Type>(static_cast<unsigned>(type) - Parts / 2); };
    const bool sums = (mode.variant & accumulates) != 0;
    uint64_t result = sums ? in[2] : 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        Int128 part = apply(mode.variant, numberOf(narrowed(mode.sourceType), in[0] >> shift),
                            numberOf(narrowed(mode.secondSourceType), in[1] >> shift));
        if (mode.saturate) part = clampTo(narrowed(mode.type), part);
        result += sums ? static_cast<uint64_t>(part) : (static_cast<uint64_t>(part) & lowBits(width)) << shift;
    }
    return result;
}

} // namespace

std::optional<Arithmetic> decodeVideo(Opcode& opcode) {
    static constexpr std::string_view names[] = {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg", "vshl", "vshr"};
    std::string_view name = opcode.name();
    const unsigned parts = name.ends_with('4') ? 4 : name.ends_with('2') ? 2 : 1;
    if (parts > 1) name.remove_suffix(1);
    const auto* found = std::ranges::find(names, name);
    if (found == std::end(names)) return std::nullopt;
    for (const size_t i : {0, 1, 2}) {
        if (opcode.type(i) != Type::u32 && opcode.type(i) != Type::s32) return std::nullopt;
    }

    Mode mode{opcode.type(0), opcode.type(1), opcode.type(2)};
    mode.saturate = opcode.take("sat");
    const bool sums = opcode.take("add");
    opcode.take("clamp");
    mode.variant = static_cast<uint8_t>((found - names) | (sums ? accumulates : 0) | (opcode.take("wrap") ? wraps : 0));
    const Scalar scalar = parts == 4 ? video<4> : parts == 2 ? video<2> : video<1>;
    std::vector<Type> inputs{mode.sourceType, mode.secondSourceType};
    if (parts > 1 || sums) inputs.push_back(Type::b32);
    return Arithmetic(mode, scalar, Type::b32, inputs);
}

} // namespace warpwise::machine::ops
