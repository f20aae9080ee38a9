// Instructions that copy, mask, shift, count and permute bits.
#include "simulator/isa/arithmetic.h"

#include <algorithm>

namespace warpwise::isa {
namespace {

constexpr uint64_t notFound = 0xffffffff;

uint64_t bitsIn(M mode, uint64_t value) {
    return value & lowBits(ptx::bitsOf(mode.type));
}

uint32_t word(uint64_t value) {
    return static_cast<uint32_t>(value);
}

uint64_t shiftLeft(M, In in) {
    return word(in[1]) >= 64 ? 0 : in[0] << word(in[1]);
}

uint64_t shiftRight(M mode, In in) {
    return static_cast<uint64_t>(numberOf(mode.type, in[0]) >> std::min(word(in[1]), 64U));
}

// `variant` is 1 for .clamp and 0 for .wrap.
unsigned limitedCount(M mode, uint64_t count) {
    return mode.variant != 0 ? std::min(word(count), 32U) : word(count) & 31;
}

uint64_t pair(In in) {
    return uint64_t{word(in[1])} << 32 | word(in[0]);
}

uint64_t findHighestBit(M mode, In in) {
    const Int128 number = numberOf(mode.type, in[0]);
    const auto significant = static_cast<uint64_t>(number < 0 ? ~number : number);
    if (significant == 0) return notFound;
    const unsigned position = 63 - std::countl_zero(significant);
    return mode.variant != 0 ? ptx::bitsOf(mode.type) - 1 - position : position;
}

uint64_t findNthSetBit(M, In in) {
    const int64_t offset = signExtend(in[2], 32);
    int64_t position = word(in[1]);
    if (offset == 0) return position < 32 && ((in[0] >> position) & 1) != 0 ? position : notFound;
    for (int64_t left = std::abs(offset); position >= 0 && position < 32; position += offset > 0 ? 1 : -1) {
        if (((in[0] >> position) & 1) != 0 && --left == 0) return position;
    }
    return notFound;
}

uint64_t reverse(M mode, In in) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < ptx::bitsOf(mode.type); bit++) reversed = reversed << 1 | ((in[0] >> bit) & 1);
    return reversed;
}

uint64_t extractField(M mode, In in) {
    const unsigned position = in[1] & 0xff;
    const unsigned length = in[2] & 0xff;
    if (length == 0) return 0;
    const auto field = static_cast<uint64_t>(numberOf(mode.type, in[0]) >> std::min(position, 64U));
    if (ptx::isSigned(mode.type)) return signExtend(field, std::min(length, 64U));
    return field & lowBits(length);
}

uint64_t insertField(M, In in) {
    const unsigned position = in[2] & 0xff;
    if (position >= 64) return in[1];
    const uint64_t field = lowBits(in[3] & 0xff) << position;
    return (in[1] & ~field) | (in[0] << position & field);
}

uint64_t extendField(M mode, In in) {
    const unsigned length = limitedCount(mode, in[1]);
    if (length == 0) return 0;
    return ptx::isSigned(mode.type) ? signExtend(in[0], length) : in[0] & lowBits(length);
}

uint64_t lookUpLogic(M, In in) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        const auto term = [&](unsigned input) { return ((row << input) & 4) != 0 ? in[input] : ~in[input]; };
        if (((in[3] >> row) & 1) != 0) result |= term(0) & term(1) & term(2);
    }
    return result;
}

uint64_t permuteBytes(M mode, In in) {
    // Each special mode is the plain one with a selector that the control's low two bits choose.
    static constexpr uint16_t selectors[6][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                                 {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                                 {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    const uint64_t selector = mode.variant == 0 ? in[2] : selectors[mode.variant - 1][in[2] & 3];
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t choice = selector >> (4 * i);
        const uint64_t byte = (pair(in) >> (8 * (choice & 7))) & 0xff;
        result |= ((choice & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

// mov.b64 {low, high}, value; and the other way round.
[[gnu::cold]] void lowerPacking(Builder& b, Type type, const Operands& operands) {
    const bool packs = operands[1].kind == ptx::Operand::Kind::list;
    const Operands& parts = operands[packs ? 1 : 0].items;
    if (parts.empty()) throw Unsupported{};
    const size_t partBits = ptx::bitsOf(type) / parts.size();
    const std::string suffix = widthOf(type) == Width::wide ? "64" : "32";
    Value whole = packs ? constant(widthOf(type), 0) : b.read(operands[1], type);
    for (size_t i = 0; i < parts.size(); i++) {
        const Value position = narrow(i * partBits);
        if (packs) {
            const Value part = b.resize(b.read(parts[i], partBits == 64 ? Type::b64 : Type::b32), whole.width);
            const Value field = b.compute("and.b" + suffix, {part, constant(whole.width, lowBits(partBits))});
            whole = b.compute("or.b" + suffix, {whole, b.compute("shl.b" + suffix, {field, position})});
        } else {
            const Value shifted = b.compute("shr.u" + suffix, {whole, position});
            b.write(parts[i], b.compute("and.b" + suffix, {shifted, constant(whole.width, lowBits(partBits))}),
                    Type::b32);
        }
    }
    if (packs) b.write(operands[0], whole, type);
}

[[gnu::cold]] void lowerMove(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Type type = mnemonic.type();
    if (operands.size() != 2) throw Unsupported{};
    if (operands[0].items.size() > 1 || operands[1].items.size() > 1) return lowerPacking(b, type, operands);
    b.write(operands[0], b.read(operands[1], type), type);
}

[[gnu::cold]] bool decodeBits(Mnemonic& mnemonic, Mode& mode) {
    mnemonic.take("wrap");
    mode.variant = mnemonic.take("clamp") || mnemonic.take("shiftamt") ? 1 : 0;
    return true;
}

[[gnu::cold]] bool decodePermutation(Mnemonic& mnemonic, Mode& mode) {
    const auto special = mnemonic.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    mode.variant = static_cast<uint8_t>(special ? *special + 1 : 0);
    return true;
}

constexpr Entry bits(std::string_view name, unsigned leastArchitecture, std::string_view signature, Scalar scalar,
                     Flow flow = Flow::compute, uint8_t dataInputs = 0) {
    return arithmetic(name, leastArchitecture, Pipe::integer, signature, scalar, decodeBits, flow, dataInputs);
}

constexpr Entry bitRows[] = {
    {{"mov", 10, Pipe::integer, Role::copy, Flow::rearrange, 1, "tt", [](M, In in) { return in[0]; }},
     lowerMove,
     arithmeticHandler},
    bits(
        "selp", 10, "tttp", [](M, In in) { return in[2] != 0 ? in[0] : in[1]; }, Flow::select, 3),
    bits(
        "and", 10, "ttt", [](M, In in) { return in[0] & in[1]; }, Flow::bitAnd, 3),
    bits(
        "or", 10, "ttt", [](M, In in) { return in[0] | in[1]; }, Flow::bitOr, 3),
    bits("xor", 10, "ttt", [](M, In in) { return in[0] ^ in[1]; }),
    bits("not", 10, "tt", [](M, In in) { return ~in[0]; }),
    bits("cnot", 10, "tt", [](M m, In in) -> uint64_t { return bitsIn(m, in[0]) == 0 ? 1 : 0; }),
    bits("lop3", 50, "ttttw", lookUpLogic),
    bits("shl", 10, "ttw", shiftLeft, Flow::rearrange, 1),
    bits("shr", 10, "ttw", shiftRight, Flow::rearrange, 1),
    bits("popc", 20, "wt", [](M m, In in) -> uint64_t { return std::popcount(bitsIn(m, in[0])); }),
    bits("clz", 20, "wt",
         [](M m, In in) -> uint64_t { return std::countl_zero(bitsIn(m, in[0])) - (64 - ptx::bitsOf(m.type)); }),
    bits("bfind", 20, "wt", findHighestBit),
    bits("fns", 30, "twww", findNthSetBit),
    bits("brev", 20, "tt", reverse),
    bits("bfe", 20, "ttww", extractField, Flow::rearrange, 1),
    bits("bfi", 20, "tttww", insertField, Flow::rearrange, 3),
    bits("szext", 70, "ttw", extendField),
    bits("bmsk", 70, "tww", [](M m, In in) { return lowBits(limitedCount(m, in[1])) << limitedCount(m, in[0]); }),
    arithmetic("prmt", 20, Pipe::integer, "tttw", permuteBytes, decodePermutation, Flow::rearrange, 3),
    arithmetic(
        "shf", 32, Pipe::integer, "tttw", [](M m, In in) { return pair(in) << limitedCount(m, in[2]) >> 32; },
        [](Mnemonic& m, Mode& mode) { return m.take("l") && decodeBits(m, mode); }, Flow::rearrange, 3),
    arithmetic(
        "shf", 32, Pipe::integer, "tttw", [](M m, In in) { return pair(in) >> limitedCount(m, in[2]); },
        [](Mnemonic& m, Mode& mode) { return m.take("r") && decodeBits(m, mode); }, Flow::rearrange, 3),
};

} // namespace

Family bitInstructions() {
    return bitRows;
}

} // namespace warpwise::isa
