// Integer arithmetic.
#include "simulator/isa/arithmetic.h"

#include <algorithm>

namespace warpwise::isa {
namespace {

Int128 input(const Mode& mode, const Inputs& in, unsigned index) {
    return numberOf(mode.type, in[index]);
}

uint64_t finish(const Mode& mode, Int128 result) {
    if (mode.isRectified && result < 0) return 0;
    return static_cast<uint64_t>(mode.saturate ? clampTo(mode.type, result) : result);
}

uint64_t sumOf(M mode, In in) {
    return finish(mode, input(mode, in, 0) + input(mode, in, 1));
}

uint64_t minimumOf(M mode, In in) {
    return finish(mode, std::min(input(mode, in, 0), input(mode, in, 1)));
}

uint64_t maximumOf(M mode, In in) {
    return finish(mode, std::max(input(mode, in, 0), input(mode, in, 1)));
}

template <Scalar Each>
uint64_t onBothHalves(M mode, In in) {
    Mode half = mode;
    half.type = ptx::elementOf(mode.type);
    return (Each(half, in) & lowBits(16)) | Each(half, {in[0] >> 16, in[1] >> 16}) << 16;
}

// Unsigned, since the product of two 64-bit numbers overflows a signed one.
uint64_t product(const Mode& mode, const Inputs& in) {
    __extension__ using Unsigned = unsigned __int128;
    const Unsigned full = static_cast<Unsigned>(input(mode, in, 0)) * static_cast<Unsigned>(input(mode, in, 1));
    return static_cast<uint64_t>(mode.variant == highHalf ? full >> ptx::bitsOf(mode.type) : full);
}

uint64_t product24(const Mode& mode, const Inputs& in) {
    const auto factor = [&](uint64_t bits) {
        return ptx::isSigned(mode.type) ? signExtend(bits, 24) : static_cast<int64_t>(bits & lowBits(24));
    };
    return static_cast<uint64_t>(factor(in[0]) * factor(in[1]) >> (mode.variant == highHalf ? 16 : 0));
}

template <Scalar Multiply>
uint64_t multiplyAdd(const Mode& mode, const Inputs& in) {
    const uint64_t multiplied = Multiply(mode, in);
    return mode.saturate ? finish(mode, numberOf(mode.type, multiplied) + input(mode, in, 2)) : multiplied + in[2];
}

// PTX leaves division by zero to the hardware, and an H100 sets every bit.
uint64_t divideIntegers(const Mode& mode, const Inputs& in) {
    return input(mode, in, 1) == 0 ? ~uint64_t{0} : finish(mode, input(mode, in, 0) / input(mode, in, 1));
}

uint64_t integerRemainder(const Mode& mode, const Inputs& in) {
    return input(mode, in, 1) == 0 ? ~uint64_t{0} : finish(mode, input(mode, in, 0) % input(mode, in, 1));
}

uint64_t dotProduct(const Mode& mode, const Inputs& in, unsigned terms) {
    const auto part = [](Type type, uint64_t bits, unsigned width) {
        return ptx::isSigned(type) ? static_cast<uint64_t>(signExtend(bits, width)) : bits & lowBits(width);
    };
    const unsigned width = 32 / terms;
    const uint64_t bytes = in[1] >> (mode.variant == highHalf ? 16 : 0);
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

// add.cc, addc, sub.cc, subc, mad.cc and madc. A subtraction adds the complement, and keeps that sum's carry
// rather than a borrow, as the hardware does: 128-bit division follows a subc with an addc.
[[gnu::cold]] void lowerCarrying(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Type type = mnemonic.type();
    const Width width = widthOf(type);
    const std::string size = width == Width::wide ? "64" : "32";
    const bool subtracts = mnemonic.name().starts_with("sub");
    Value first = b.read(operands.at(1), type);
    Value second = b.read(operands.at(2), type);
    if (mnemonic.name().starts_with("mad")) {
        const bool high = mnemonic.takeOneOf({"lo", "hi"}) == 1U;
        first = b.compute((high ? "mul.hi" : "mul.lo") + mnemonic.lastPart(), {first, second});
        second = b.read(operands.at(3), type);
    }
    if (subtracts) second = b.compute("not.b" + size, {second});
    const Value carryIn = b.resize(mnemonic.name().ends_with('c') ? b.carryFlag() : narrow(subtracts ? 1 : 0), width);
    const Value sum = b.compute("add.u" + size, {b.compute("add.u" + size, {first, second}), carryIn});
    if (mnemonic.take("cc")) {
        b.copy(b.carryFlag(), b.resize(b.compute("carry.u" + size, {first, second, carryIn}), Width::narrow));
    }
    b.write(operands[0], sum, type);
}

[[gnu::cold]] bool setsCarry(Mnemonic& mnemonic, Mode&) {
    return mnemonic.text().find(".cc.") != std::string_view::npos;
}

[[gnu::cold]] bool decodeInteger(Mnemonic& mnemonic, Mode& mode) {
    if (!ptx::isInteger(mode.type)) return false;
    mode.sourceType = mnemonic.type(1);
    mode.saturate = mnemonic.take("sat");
    mode.isRectified = mnemonic.take("relu");
    mode.variant = static_cast<uint8_t>(mnemonic.takeOneOf({"lo", "hi", "wide"}).value_or(lowHalf));
    return true;
}

[[gnu::cold]] bool decodeHalves(Mnemonic& mnemonic, Mode& mode) {
    if (mode.type != Type::u16x2 && mode.type != Type::s16x2) return false;
    mode.isRectified = mnemonic.take("relu");
    return true;
}

constexpr Entry integer(std::string_view name, unsigned leastArchitecture, std::string_view signature, Scalar scalar) {
    return arithmetic(name, leastArchitecture, Pipe::integer, signature, scalar, decodeInteger);
}

constexpr Entry integerRows[] = {
    // These come first, since they share their names with the plain ones.
    {{"add", 20, Pipe::integer}, lowerCarrying, nullptr, setsCarry},
    {{"sub", 20, Pipe::integer}, lowerCarrying, nullptr, setsCarry},
    {{"mad", 20, Pipe::integer}, lowerCarrying, nullptr, setsCarry},
    {{"addc", 20, Pipe::integer}, lowerCarrying},
    {{"subc", 20, Pipe::integer}, lowerCarrying},
    {{"madc", 20, Pipe::integer}, lowerCarrying},
    integer("add", 10, "dtt", sumOf),
    integer("sub", 10, "dtt", [](M m, In in) { return finish(m, input(m, in, 0) - input(m, in, 1)); }),
    integer("mul", 10, "dtt", product),
    integer("mad", 10, "dttd", multiplyAdd<product>),
    integer("mul24", 10, "dtt", product24),
    integer("mad24", 10, "dttd", multiplyAdd<product24>),
    integer("div", 10, "dtt", divideIntegers),
    integer("rem", 10, "dtt", integerRemainder),
    integer("abs", 10, "tt", [](M m, In in) { return finish(m, magnitude(input(m, in, 0))); }),
    integer("neg", 10, "tt", [](M, In in) { return 0 - in[0]; }),
    integer("min", 10, "dtt", minimumOf),
    integer("max", 10, "dtt", maximumOf),
    arithmetic("add", 90, Pipe::integer, "ttt", onBothHalves<sumOf>, decodeHalves),
    arithmetic("min", 90, Pipe::integer, "ttt", onBothHalves<minimumOf>, decodeHalves),
    arithmetic("max", 90, Pipe::integer, "ttt", onBothHalves<maximumOf>, decodeHalves),
    integer("sad", 10, "dttd",
            [](M m, In in) { return finish(m, magnitude(input(m, in, 0) - input(m, in, 1))) + in[2]; }),
    integer("dp4a", 61, "dttd", [](M m, In in) { return dotProduct(m, in, 4); }),
    integer("dp2a", 61, "dttd", [](M m, In in) { return dotProduct(m, in, 2); }),
    // The half of add.cc and its kin that sets the flag.
    internal(integer("carry", 10, "dttd", carryOut)),
};

} // namespace

Family integerInstructions() {
    return integerRows;
}

} // namespace warpwise::isa
