// Comparisons and tests, which give a predicate.
#include "simulator/isa/arithmetic.h"
#include "simulator/isa/float_formats.h"

#include <cmath>

namespace warpwise::isa {
namespace {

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

[[gnu::cold]] bool decodeCategory(Mnemonic& mnemonic, Mode& mode) {
    static constexpr uint8_t accepted[] = {zero | subnormal | normal,
                                           infinite,
                                           zero | subnormal | normal | infinite,
                                           notANumber,
                                           zero | normal,
                                           subnormal};
    const auto which = mnemonic.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    mode.variant = accepted[which.value_or(0)];
    return which && ptx::isFloat(mode.type);
}

[[gnu::cold]] bool decodeRelation(Mnemonic& mnemonic, Mode& mode) {
    // In the order of their sets of Relations, from 1; then the unsigned spellings.
    const auto which = mnemonic.takeOneOf({"lt",  "eq",  "le",  "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                                           "gtu", "neu", "geu", "",   "",   "lo", "",    "ls",  "hi",  "",    "hs"});
    mode.variant = static_cast<uint8_t>((which.value_or(0) + 1) % 16);
    mode.flushSubnormals = mnemonic.take("ftz");
    return which.has_value();
}

// setp and set: a comparison, for a pair of halves two of them, perhaps combined with another predicate.
[[gnu::cold]] void lowerComparison(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    static constexpr std::string_view combiners[] = {".and", ".or", ".xor"};
    const bool givesPredicate = mnemonic.name() == "setp";
    const Type type = mnemonic.type(givesPredicate ? 0 : 1);
    const std::optional<unsigned> combiner = mnemonic.takeOneOf({"and", "or", "xor"});
    std::string test = "setp";
    while (const std::optional<std::string_view> modifier = mnemonic.takeAny()) test += "." + std::string(*modifier);
    test += mnemonic.lastPart();
    if (ptx::isPair(type)) test.resize(test.size() - std::string_view("x2").size());

    const Value left = b.read(operands.at(1), type);
    const Value right = b.read(operands.at(2), type);
    const Operands results = itemsOf(operands[0]);
    std::vector<Value> outcomes{b.compute(test, {left, right})};
    if (ptx::isPair(type)) {
        outcomes.push_back(
            b.compute(test, {b.compute("shr.u32", {left, narrow(16)}), b.compute("shr.u32", {right, narrow(16)})}));
    } else if (results.size() > 1) {
        outcomes.push_back(b.compute("not.pred", {outcomes[0]}));
    }
    for (Value& outcome : outcomes) {
        if (!combiner) break;
        outcome = b.compute(std::string(combiners[*combiner].substr(1)) + ".pred",
                            {outcome, b.read(operands.at(3), Type::pred)});
    }
    if (givesPredicate) {
        for (size_t i = 0; i < results.size(); i++) b.write(results[i], outcomes.at(i), Type::pred);
        return;
    }
    const Type resultType = mnemonic.type();
    const uint64_t truth =
        ptx::isFloat(resultType) ? encode(ptx::elementOf(resultType), 1) : lowBits(32 / outcomes.size());
    Value result = b.compute("selp.b32", {narrow(truth), narrow(0), outcomes[0]});
    if (outcomes.size() > 1)
        result = b.compute("or.b32", {result, b.compute("selp.b32", {narrow(truth << 16), narrow(0), outcomes[1]})});
    b.write(operands[0], result, resultType);
}

[[gnu::cold]] void lowerSelectBySign(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const std::string test = (mnemonic.take("ftz") ? "setp.ge.ftz" : "setp.ge") + mnemonic.lastPart();
    const Value chooser = b.compute(test, {b.read(operands.at(3), mnemonic.type(1)), narrow(0)});
    const Type type = mnemonic.type();
    const char* select = widthOf(type) == Width::wide ? "selp.b64" : "selp.b32";
    b.write(operands[0], b.compute(select, {b.read(operands[1], type), b.read(operands[2], type), chooser}), type);
}

constexpr Entry comparisonRows[] = {
    {{"setp", 10, Pipe::integer}, lowerComparison},
    {{"set", 10, Pipe::integer}, lowerComparison},
    {{"slct", 10, Pipe::integer}, lowerSelectBySign},
    internal(arithmetic("setp", 10, Pipe::integer, "ptt", compare, decodeRelation)),
    arithmetic("testp", 20, Pipe::floating, "pt", test, decodeCategory),
};

} // namespace

Family comparisonInstructions() {
    return comparisonRows;
}

} // namespace warpwise::isa
