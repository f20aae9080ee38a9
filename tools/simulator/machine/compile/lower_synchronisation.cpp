// Barriers, fences and the operations of a warp as a whole.
#include "simulator/machine/compile/builder.h"
#include "simulator/machine/ops/ops.h"

namespace warpwise::machine::compile {
namespace {

using Operands = std::vector<ptx::Operand>;
using ops::BarrierOperation;
using ops::WarpOperation;
using ptx::Type;

// The mask, which PTX writes last, becomes the first input.
void emitWarpOperation(Builder& b, unsigned variant, const Operands& operands, Type inputType, Type resultType) {
    Op op = b.opWith(ops::warpSync);
    op.mode.variant = static_cast<uint8_t>(variant);
    std::vector<Value> inputs{b.read(operands.at(operands.size() - 1), Type::b32)};
    for (size_t i = 1; i + 1 < operands.size(); i++) inputs.push_back(b.read(operands[i], inputType));
    const Operands targets = resultType == Type::none ? Operands() : itemsOf(operands[0]);
    const bool isShuffle = variant <= static_cast<unsigned>(WarpOperation::shuffleIndex);
    if (inputs.size() != (isShuffle ? 4 : targets.empty() ? 1 : 2) || targets.size() > 2) throw Unsupported{};
    std::vector<Value> results;
    results.reserve(targets.size());
    for (size_t i = 0; i < targets.size(); i++)
        results.push_back(b.newRegister(i == 0 ? widthOf(resultType) : Width::predicate));
    b.emit(op, Step::Role::effect, results, inputs);
    for (size_t i = 0; i < targets.size(); i++) b.write(targets[i], results[i], Type::b32);
}

void lowerWarpOperation(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const bool isShuffle = opcode.name() == "shfl";
    const bool isVote = opcode.name() == "vote";
    const std::optional<unsigned> which = isShuffle ? opcode.takeOneOf({"up", "down", "bfly", "idx"})
                                          : isVote  ? opcode.takeOneOf({"all", "any", "uni", "ballot"})
                                                    : opcode.takeOneOf({"any", "all"});
    if (!which || !opcode.take("sync")) throw Unsupported{};
    const WarpOperation first = isShuffle ? WarpOperation::shuffleUp
                                : isVote  ? WarpOperation::voteAll
                                          : WarpOperation::matchAny;
    emitWarpOperation(b, static_cast<unsigned>(first) + *which, operands, isVote ? Type::pred : opcode.type(),
                      isVote ? opcode.type() : Type::b32);
}

void lowerBarrier(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    while (opcode.takeOneOf({"cta", "aligned", "red"})) {
    }
    const bool ofWarp = opcode.take("warp");
    const std::optional<unsigned> which = opcode.takeOneOf({"popc", "and", "or", "sync", "arrive"});
    if (!which) throw Unsupported{};
    if (ofWarp)
        return emitWarpOperation(b, static_cast<unsigned>(WarpOperation::sync), operands, Type::none, Type::none);

    Op op = b.opWith(ops::barrier);
    op.mode.variant = static_cast<uint8_t>(*which);
    const bool reduces = static_cast<BarrierOperation>(*which) < BarrierOperation::sync;
    const size_t first = reduces ? 1 : 0;
    const bool hasCount = operands.size() > (reduces ? 3 : 1);
    std::vector<Value> inputs{b.read(operands.at(first), Type::u32),
                              hasCount ? b.read(operands[first + 1], Type::u32) : constant(Width::narrow, 0)};
    if (!reduces) return b.emit(op, Step::Role::effect, {}, inputs);
    inputs.push_back(b.read(operands.back(), Type::pred));
    const Value result = b.newRegister(widthOf(opcode.type()));
    b.emit(op, Step::Role::effect, {result}, inputs);
    b.write(operands[0], result, Type::u32);
}

void lowerFence(Builder& b, ops::Opcode& opcode) {
    Op op = b.opWith(ops::fence);
    op.order.blockScope = opcode.takeOneOf({"cta", "gl", "gpu", "sys"}) == 0U;
    opcode.takeOneOf({"sc", "acq_rel", "release"});
    if (!opcode.take("acquire")) b.emit(op, Step::Role::effect, {}, {});
}

} // namespace

bool lowerSynchronisation(Builder& builder, ops::Opcode& opcode, const Operands& operands) {
    const std::string_view name = opcode.name();
    if (name == "bar" || name == "barrier") {
        lowerBarrier(builder, opcode, operands);
    } else if (name == "shfl" || name == "vote" || name == "match") {
        lowerWarpOperation(builder, opcode, operands);
    } else if (name == "membar" || name == "fence") {
        lowerFence(builder, opcode);
    } else if (name == "activemask") {
        const Value mask = builder.newRegister(Width::narrow);
        builder.emit(builder.opWith(ops::readActiveMask), Step::Role::effect, {mask}, {});
        builder.write(operands.at(0), mask, Type::b32);
    } else if (name == "nanosleep") {
        builder.emit(builder.opWith(ops::sleep), Step::Role::effect, {}, {builder.read(operands.at(0), Type::u32)});
    } else {
        return false;
    }
    return true;
}

} // namespace warpwise::machine::compile
