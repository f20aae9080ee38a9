// Barriers, fences and the operations of a warp as a whole.
#include "simulator/isa/addresses.h"
#include "simulator/machine/barriers.h"
#include "simulator/machine/collectives.h"

namespace warpwise::isa {
namespace {

using ptx::Type;

// The mask, which PTX writes last, becomes the first input.
void emitWarpOperation(Builder& b, unsigned variant, const Operands& operands, Type inputType, Type resultType) {
    Operation op = b.decoded;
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
    b.emit(op, results, inputs);
    for (size_t i = 0; i < targets.size(); i++) b.write(targets[i], results[i], Type::b32);
}

void lowerWarpOperation(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool isShuffle = mnemonic.name() == "shfl";
    const bool isVote = mnemonic.name() == "vote";
    const std::optional<unsigned> which = isShuffle ? mnemonic.takeOneOf({"up", "down", "bfly", "idx"})
                                          : isVote  ? mnemonic.takeOneOf({"all", "any", "uni", "ballot"})
                                                    : mnemonic.takeOneOf({"any", "all"});
    if (!which || !mnemonic.take("sync")) throw Unsupported{};
    const WarpOperation first = isShuffle ? WarpOperation::shuffleUp
                                : isVote  ? WarpOperation::voteAll
                                          : WarpOperation::matchAny;
    emitWarpOperation(b, static_cast<unsigned>(first) + *which, operands, isVote ? Type::pred : mnemonic.type(),
                      isVote ? mnemonic.type() : Type::b32);
}

void lowerReduction(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const std::optional<unsigned> which = mnemonic.takeOneOf({"add", "min", "max", "and", "or", "xor"});
    if (!which || !mnemonic.take("sync") || !ptx::isInteger(mnemonic.type())) throw Unsupported{};
    emitWarpOperation(b, static_cast<unsigned>(WarpOperation::reduceAdd) + *which, operands, Type::b32, Type::b32);
}

void lowerElection(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    mnemonic.take("sync");
    const ptx::Operand& mask = operands.at(1);
    emitWarpOperation(b, static_cast<unsigned>(WarpOperation::elect), {operands[0], mask, mask}, Type::b32, Type::b32);
}

void lowerBarrier(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool isAligned = mnemonic.take("aligned") || mnemonic.name() == "bar";
    while (mnemonic.takeOneOf({"cta", "red"})) {
    }
    const std::optional<unsigned> which = mnemonic.takeOneOf({"popc", "and", "or", "sync", "arrive"});
    if (!which) throw Unsupported{};

    Operation op = b.decoded;
    op.mode.variant = static_cast<uint8_t>(*which);
    op.isAligned = isAligned;
    const bool reduces = static_cast<BarrierOperation>(*which) < BarrierOperation::sync;
    const size_t first = reduces ? 1 : 0;
    const bool hasCount = operands.size() > (reduces ? 3 : 1);
    std::vector<Value> inputs{b.read(operands.at(first), Type::u32),
                              hasCount ? b.read(operands[first + 1], Type::u32) : constant(Width::narrow, 0)};
    if (!reduces) return b.emit(op, {}, inputs);
    inputs.push_back(b.read(operands.back(), Type::pred));
    const Value result = b.newRegister(widthOf(mnemonic.type()));
    b.emit(op, {result}, inputs);
    b.write(operands[0], result, Type::u32);
}

bool isForAWarp(Mnemonic& mnemonic, Mode&) {
    return mnemonic.take("warp") && mnemonic.take("sync");
}

void lowerWarpBarrier(Builder& b, Mnemonic&, const Operands& operands) {
    emitWarpOperation(b, static_cast<unsigned>(WarpOperation::sync), operands, Type::none, Type::none);
}

void lowerFence(Builder& b, Mnemonic& mnemonic, const Operands&) {
    Operation op = b.decoded;
    takeOrdering(mnemonic, op.order);
    if (!op.order.acquires && !op.order.releases) op.order.acquires = op.order.releases = true;
    b.emit(op, {}, {});
}

const Op* fence(Warp& warp, const Op& op) {
    warp.launch->notify(&Observer::onFence, warp, op.order);
    return &op + 1;
}

bool isForAProxy(Mnemonic& mnemonic, Mode&) {
    return mnemonic.mentions(".proxy") || mnemonic.mentions(".mbarrier_init") || mnemonic.mentions(".sync_restrict");
}

// Only the fence between threads and the asynchronous readers of shared memory is checked.
void lowerProxyFence(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    if (mnemonic.mentions(".async") && !mnemonic.mentions(".global")) b.emit(b.decoded, {}, {});
    lowerHint(b, mnemonic, operands);
}

const Op* fenceProxy(Warp& warp, const Op& op) {
    warp.launch->notify(&Observer::onProxyFence, warp);
    return &op + 1;
}

constexpr Entry synchronisationRows[] = {
    {{"bar", 30, Pipe::warp}, lowerWarpBarrier, always<warpSync>, isForAWarp},
    {{"bar", 10, Pipe::barrier}, lowerBarrier, always<arriveAtBarrier>},
    {{"barrier", 30, Pipe::barrier}, lowerBarrier, always<arriveAtBarrier>},
    {{"shfl", 30, Pipe::warp}, lowerWarpOperation, always<warpSync>},
    {{"vote", 30, Pipe::warp}, lowerWarpOperation, always<warpSync>},
    {{"match", 70, Pipe::warp}, lowerWarpOperation, always<warpSync>},
    {{"redux", 80, Pipe::warp}, lowerReduction, always<warpSync>},
    {{"elect", 90, Pipe::warp}, lowerElection, always<warpSync>},
    {{"fence", 70, Pipe::memory}, lowerProxyFence, always<fenceProxy>, isForAProxy},
    {{"membar", 10, Pipe::memory}, lowerFence, always<fence>},
    {{"fence", 70, Pipe::memory}, lowerFence, always<fence>},
};

} // namespace

Family synchronisationInstructions() {
    return synchronisationRows;
}

} // namespace warpwise::isa
