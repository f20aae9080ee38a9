// Integer arithmetic.
#include "simulator/machine/ops/arithmetic.h"

#include <algorithm>

namespace warpwise::machine::ops {
namespace {

using ptx::Type;

enum Half : uint8_t { low, high, whole };

Int128 input(const Mode& mode, const Inputs& in, unsigned index) {
    return numberOf(mode.type, in[index]);
}

uint64_t finish(const Mode& mode, Int128 result) {
    return static_cast<uint64_t>(mode.saturate ? clampTo(mode.type, result) : result);
}

// Unsigned, since the product of two 64-bit numbers overflows a signed one.
uint64_t product(const Mode& mode, const Inputs& in) {
    __extension__ using Unsigned = unsigned __int128;
    const Unsigned full = static_cast<Unsigned>(input(mode, in, 0)) * static_cast<Unsigned>(input(mode, in, 1));
    return static_cast<uint64_t>(mode.variant == high ? full >> ptx::bitsOf(mode.type) : full);
}

uint64_t product24(const Mode& mode, const Inputs& in) {
    const auto factor = [&](uint64_t bits) {
        return ptx::isSigned(mode.type) ? signExtend(bits, 24) : static_cast<int64_t>(bits & lowBits(24));
    };
    return static_cast<uint64_t>(factor(in[0]) * factor(in[1]) >> (mode.variant == high ? 16 : 0));
}

template <Scalar Multiply>
uint64_t multiplyAdd(const Mode& mode, const Inputs& in) {
    const uint64_t multiplied = Multiply(mode, in);
    return mode.saturate ? finish(mode, numberOf(mode.type, multiplied) + input(mode, in, 2)) : multiplied + in[2];
}

// PTX leaves division by zero to the hardware, and an H100 sets every bit.
uint64_t divide(const Mode& mode, const Inputs& in) {
    return input(mode, in, 1) == 0 ? ~uint64_t{0} : finish(mode, input(mode, in, 0) / input(mode, in, 1));
}

uint64_t remainder(const Mode& mode, const Inputs& in) {
    return input(mode, in, 1) == 0 ? ~uint64_t{0} : finish(mode, input(mode, in, 0) % input(mode, in, 1));
}

uint64_t dotProduct(const Mode& mode, const Inputs& in, unsigned terms) {
    const auto part = [](Type type, uint64_t bits, unsigned width) {
        return ptx::isSigned(type) ? static_cast<uint64_t>(signExtend(bits, width)) : bits & lowBits(width);
    };
    const unsigned width = 32 / terms;
    const uint64_t bytes = in[1] >> (mode.variant == high ? 16 : 0);
    uint64_t sum = in[2];
    for (unsigned i = 0; i < terms; i++) {
        sum += part(mode.type, in[0] >> (i * width), width) * part(mode.sourceType, bytes >> (i * 8), 8);
    }
    return sum;
}

Int128 magnitude(Int128 number) {
    return number < 0 ? -number : number;
}

uint64_t carryOut(const Mode& mode, const Inputs& in) {
    const Int128 sum = input(mode, in, 0) + input(mode, in, 1) + input(mode, in, 2);
    return static_cast<uint64_t>(sum >> ptx::bitsOf(mode.type));
}

struct Entry {
    std::string_view name;
    unsigned inputs;
    Scalar scalar;
};

using M = const Mode&;
using In = const Inputs&;

const Entry entries[] = {
    {"add", 2, [](M m, In in) { return finish(m, input(m, in, 0) + input(m, in, 1)); }},
    {"sub", 2, [](M m, In in) { return finish(m, input(m, in, 0) - input(m, in, 1)); }},
    {"mul", 2, product},
    {"mad", 3, multiplyAdd<product>},
    {"mul24", 2, product24},
    {"mad24", 3, multiplyAdd<product24>},
    {"div", 2, divide},
    {"rem", 2, remainder},
    {"abs", 1, [](M m, In in) { return finish(m, magnitude(input(m, in, 0))); }},
    {"neg", 1, [](M, In in) { return 0 - in[0]; }},
    {"min", 2, [](M m, In in) { return finish(m, std::min(input(m, in, 0), input(m, in, 1))); }},
    {"max", 2, [](M m, In in) { return finish(m, std::max(input(m, in, 0), input(m, in, 1))); }},
    {"sad", 3, [](M m, In in) { return finish(m, magnitude(input(m, in, 0) - input(m, in, 1))) + in[2]; }},
    {"dp4a", 3, [](M m, In in) { return dotProduct(m, in, 4); }},
    {"dp2a", 3, [](M m, In in) { return dotProduct(m, in, 2); }},
    // Not PTX: the half of add.cc and its kin that sets the flag.
    {"carry", 3, carryOut},
};

} // namespace

std::optional<Arithmetic> decodeInteger(Opcode& opcode) {
    const auto* entry = std::ranges::find(entries, opcode.name(), &Entry::name);
    if (entry == std::end(entries) || !ptx::isInteger(opcode.type())) return std::nullopt;
    Mode mode;
    mode.type = opcode.type();
    mode.sourceType = opcode.type(1);
    mode.saturate = opcode.take("sat");
    mode.variant = static_cast<uint8_t>(opcode.takeOneOf({"lo", "hi", "wide"}).value_or(low));

    const Type result = mode.variant != whole ? mode.type : ptx::bitsOf(mode.type) == 16 ? Type::b32 : Type::b64;
    std::vector<Type> inputs(entry->inputs, mode.type);
    if (entry->inputs == 3) inputs[2] = result;
    return Arithmetic(mode, entry->scalar, result, inputs);
}

} // namespace warpwise::machine::ops
