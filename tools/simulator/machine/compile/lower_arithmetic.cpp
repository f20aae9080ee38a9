// Arithmetic instructions. Those with several results or a carry flag are spelled with simpler ones.
#include "simulator/machine/compile/builder.h"
#include "simulator/machine/ops/arithmetic.h"

namespace warpwise::machine::compile {
namespace {

using Operands = std::vector<ptx::Operand>;
using ptx::Type;

std::string without(std::string_view opcode, std::string_view part) {
    std::string text(opcode);
    if (const size_t at = text.find(part); at != std::string::npos) text.erase(at, part.size());
    return text;
}

std::string lastPart(std::string_view opcode) {
    return std::string(opcode.substr(opcode.rfind('.')));
}

Value narrow(uint64_t bits) {
    return constant(Width::narrow, bits);
}

bool lowerPlain(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const std::optional<ops::Arithmetic> arithmetic = ops::decodeArithmetic(opcode);
    if (!arithmetic) return false;
    if (operands.size() != arithmetic->inputs.size() + 1) throw Unsupported{};
    std::vector<Value> inputs;
    for (size_t i = 1; i < operands.size(); i++) inputs.push_back(b.read(operands[i], arithmetic->inputs[i - 1]));
    if (opcode.name() == "add" && operands[2].kind == ptx::Operand::Kind::integer) {
        inputs[1].payload = b.pointerIntoFrame(operands[1], operands[2].value).value_or(inputs[1].payload);
    }
    Value result = inputs[0];
    if (opcode.name() != "mov") {
        result = b.newRegister(widthOf(arithmetic->result));
        b.emit(arithmetic->op, opcode.text() == "not.pred" ? Step::Role::negation : Step::Role::pure, {result}, inputs);
    }
    b.write(operands[0], result, arithmetic->result);
    return true;
}

// mov.b64 {low, high}, value; and the other way round.
void lowerPacking(Builder& b, Type type, const Operands& operands) {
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

// add.cc, addc, sub.cc, subc, mad.cc and madc. A subtraction adds the complement, and keeps that sum's carry
// rather than a borrow, as the hardware does: 128-bit division follows a subc with an addc.
void lowerCarrying(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const Type type = opcode.type();
    const Width width = widthOf(type);
    const std::string size = width == Width::wide ? "64" : "32";
    const bool subtracts = opcode.name().starts_with("sub");
    Value first = b.read(operands.at(1), type);
    Value second = b.read(operands.at(2), type);
    if (opcode.name().starts_with("mad")) {
        const bool high = opcode.takeOneOf({"lo", "hi"}) == 1U;
        first = b.compute((high ? "mul.hi" : "mul.lo") + lastPart(opcode.text()), {first, second});
        second = b.read(operands.at(3), type);
    }
    if (subtracts) second = b.compute("not.b" + size, {second});
    const Value carryIn = b.resize(opcode.name().ends_with('c') ? b.carryFlag() : narrow(subtracts ? 1 : 0), width);
    const Value sum = b.compute("add.u" + size, {b.compute("add.u" + size, {first, second}), carryIn});
    if (opcode.take("cc")) {
        b.copy(b.carryFlag(), b.resize(b.compute("carry.u" + size, {first, second, carryIn}), Width::narrow));
    }
    b.write(operands[0], sum, type);
}

// setp and set: a comparison, for a pair of halves two of them, perhaps combined with another predicate.
void lowerComparison(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    static constexpr std::string_view combiners[] = {".and", ".or", ".xor"};
    const bool givesPredicate = opcode.name() == "setp";
    const Type type = opcode.type(givesPredicate ? 0 : 1);
    const std::optional<unsigned> combiner = opcode.takeOneOf({"and", "or", "xor"});
    std::string test = "setp";
    while (const std::optional<std::string_view> modifier = opcode.takeAny()) test += "." + std::string(*modifier);
    test += without(lastPart(opcode.text()), "x2");

    const Value left = b.read(operands.at(1), type);
    const Value right = b.read(operands.at(2), type);
    const Operands results = itemsOf(operands[0]);
    std::vector<Value> outcomes{b.compute(test, {left, right})};
    if (type == Type::f16x2) {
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
    const Type resultType = opcode.type();
    const uint64_t truth = resultType == Type::f32    ? 0x3f800000
                           : ptx::isFloat(resultType) ? 0x3c00
                                                      : lowBits(32 / outcomes.size());
    Value result = b.compute("selp.b32", {narrow(truth), narrow(0), outcomes[0]});
    if (outcomes.size() > 1)
        result = b.compute("or.b32", {result, b.compute("selp.b32", {narrow(truth << 16), narrow(0), outcomes[1]})});
    b.write(operands[0], result, resultType);
}

void lowerSelectBySign(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const std::string test = (opcode.take("ftz") ? "setp.ge.ftz" : "setp.ge") + lastPart(opcode.text());
    const Value chooser = b.compute(test, {b.read(operands.at(3), opcode.type(1)), narrow(0)});
    const Type type = opcode.type();
    const char* select = widthOf(type) == Width::wide ? "selp.b64" : "selp.b32";
    b.write(operands[0], b.compute(select, {b.read(operands[1], type), b.read(operands[2], type), chooser}), type);
}

} // namespace

bool lowerArithmetic(Builder& builder, ops::Opcode& opcode, const Operands& operands) {
    const std::string_view name = opcode.name();
    if (operands.size() < 2) return false;
    const auto isList = [](const ptx::Operand& operand) { return operand.items.size() > 1; };
    const bool carries = name == "addc" || name == "subc" || name == "madc" || opcode.text().find(".cc.") != name.npos;
    if (name == "mov" && (isList(operands[0]) || isList(operands[1]))) lowerPacking(builder, opcode.type(), operands);
    else if (carries) lowerCarrying(builder, opcode, operands);
    else if (name == "setp" || name == "set") lowerComparison(builder, opcode, operands);
    else if (name == "slct") lowerSelectBySign(builder, opcode, operands);
    else return lowerPlain(builder, opcode, operands);
    return true;
}

} // namespace warpwise::machine::compile
