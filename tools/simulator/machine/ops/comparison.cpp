// Comparisons and tests, which give a predicate.
#include "simulator/machine/ops/arithmetic.h"
#include "simulator/machine/ops/float_formats.h"

#include <cmath>

namespace warpwise::machine::ops {
namespace {

using ptx::Type;

// A comparison is the set of outcomes that it accepts.
enum Relation : uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };
enum Category : uint8_t { zero = 1, subnormal = 2, normal = 4, infinite = 8, notANumber = 16 };

template <class T>
uint8_t relate(T a, T b) {
    return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

uint64_t compare(const Mode& mode, const Inputs& in) {
    const auto real = [&](unsigned i) { return decode(mode.type, in[i], mode.flushSubnormals); };
    const uint8_t relation = ptx::isFloat(mode.type) ? relate(real(0), real(1))
                                                     : relate(numberOf(mode.type, in[0]), numberOf(mode.type, in[1]));
    return (relation & mode.variant) != 0 ? 1 : 0;
}

uint64_t test(const Mode& mode, const Inputs& in) {
    const double value = decode(mode.type, in[0]);
    const bool isTiny = decode(mode.type, in[0], true) == 0;
    const uint8_t category = std::isnan(value)   ? notANumber
                             : std::isinf(value) ? infinite
                             : value == 0        ? zero
                             : isTiny            ? subnormal
                                                 : normal;
    return (category & mode.variant) != 0 ? 1 : 0;
}

} // namespace

std::optional<Arithmetic> decodeComparison(Opcode& opcode) {
    Mode mode;
    mode.type = opcode.type();
    if (opcode.name() == "testp" && ptx::isFloat(mode.type)) {
        static constexpr uint8_t accepted[] = {zero | subnormal | normal,
                                               infinite,
                                               zero | subnormal | normal | infinite,
                                               notANumber,
                                               zero | normal,
                                               subnormal};
        const auto which = opcode.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
        if (!which) return std::nullopt;
        mode.variant = accepted[*which];
        return Arithmetic(mode, test, Type::pred, {mode.type});
    }
    if (opcode.name() != "setp" || mode.type == Type::f16x2) return std::nullopt;

    // In the order of their sets of Relations, from 1; then the unsigned spellings.
    const auto which = opcode.takeOneOf({"lt",  "eq",  "le",  "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                                         "gtu", "neu", "geu", "",   "",   "lo", "",    "ls",  "hi",  "",    "hs"});
    if (!which) return std::nullopt;
    mode.variant = static_cast<uint8_t>((*which + 1) % 16);
    mode.flushSubnormals = opcode.take("ftz");
    return Arithmetic(mode, compare, Type::pred, {mode.type, mode.type});
}

} // namespace warpwise::machine::ops
