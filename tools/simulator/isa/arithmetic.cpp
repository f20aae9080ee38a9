#include "simulator/isa/arithmetic.h"

#include "simulator/isa/vectorised.h"
#include "simulator/machine/warp.h"

namespace warpwise::isa {
namespace {

const Op* laneByLane(Warp& warp, const Op& op) {
    Inputs inputs{};
    for (const unsigned lane : EachLane(warp.active)) {
        for (unsigned i = 0; i < op.in.size(); i++) inputs[i] = warp.read(op.in[i], lane);
        warp.write(op.out[0], lane, op.opcode->scalar(op.mode, inputs));
    }
    warp.slice.spend(2 * countLanes(warp.active));
    return &op + 1;
}

} // namespace

Type operandType(const Operation& operation, size_t number) {
    const Mode& mode = operation.mode;
    switch (operation.opcode->signature.at(number)) {
        case 't': return mode.type;
        case 's': return mode.sourceType;
        case 'u': return mode.secondSourceType;
        case 'd':
            return mode.variant != wholeProduct ? mode.type : ptx::bitsOf(mode.type) == 16 ? Type::b32 : Type::b64;
        case 'p': return Type::pred;
        default: return Type::b32;
    }
}

void lowerArithmetic(Builder& b, Mnemonic&, const Operands& operands) {
    const Operation operation = b.decoded;
    const std::string_view signature = operation.opcode->signature;
    if (operands.size() + (signature.ends_with('?') ? 1 : 0) < signature.size()) throw Unsupported{};
    std::vector<Value> inputs;
    for (size_t i = 1; i < operands.size(); i++) inputs.push_back(b.read(operands[i], operandType(operation, i)));
    const Value result = b.newRegister(widthOf(operandType(operation, 0)));
    if (operation.is("add") && operands[2].kind == ptx::Operand::Kind::integer)
        inputs[1].payload = b.pointerIntoFrame(operands[1], operands[2].value, result).value_or(inputs[1].payload);
    b.emit(operation, {result}, inputs);
    b.write(operands[0], result, operandType(operation, 0));
}

Handler arithmeticHandler(const Operation& operation) {
    const Handler faster = vectorised(operation);
    return faster != nullptr ? faster : laneByLane;
}

} // namespace warpwise::isa
