// `int total;` leaves no trace in the PTX but a register that some path reads before anything writes it.
#include "simulator/machine/compile/passes.h"
#include "simulator/machine/ops/ops.h"

namespace warpwise::machine::compile {
namespace {

struct Read {
    uint32_t block;
    const Op* op;
    bool onlyMoves; // a store or an argument, which may be a struct's padding
};

struct History {
    std::vector<Read> exposedReads; // those with no write before them in their block
    std::vector<uint32_t> writingBlocks;
};

std::vector<History> collectHistories(const FunctionIr& function) {
    std::vector<History> histories(function.registers.size());
    for (const Value parameter : function.parameters) histories[parameter.payload].writingBlocks.push_back(0);
    for (uint32_t index = 0; index < function.blocks.size(); index++) {
        const auto isWrittenHere = [&](const History& history) {
            return !history.writingBlocks.empty() && history.writingBlocks.back() == index;
        };
        const auto noteRead = [&](Value value, const Op& op, bool onlyMoves) {
            if (!value.isRegister() || isWrittenHere(histories[value.payload])) return;
            histories[value.payload].exposedReads.push_back({index, &op, onlyMoves});
        };
        const BasicBlock& block = function.blocks[index];
        for (const Step& step : block.steps) {
            for (const Value value : step.in)
                noteRead(value, step.op, step.role != Step::Role::copy && step.op.flow != Flow::compute);
            for (const Value value : step.out) {
                if (!isWrittenHere(histories[value.payload])) histories[value.payload].writingBlocks.push_back(index);
            }
        }
        if (block.branches()) noteRead(block.condition, block.exit, false);
    }
    return histories;
}

// The first read that some path from the entry reaches without passing a write.
const Read* firstUndefinedRead(const FunctionIr& function, const History& history) {
    if (history.exposedReads.empty()) return nullptr;
    std::vector<bool> reached(function.blocks.size());
    std::vector<bool> writes(function.blocks.size());
    for (const uint32_t block : history.writingBlocks) writes[block] = true;
    for (std::vector<uint32_t> left{0}; !left.empty();) {
        const uint32_t block = left.back();
        left.pop_back();
        if (reached[block]) continue;
        reached[block] = true;
        if (!writes[block])
            left.insert(left.end(), function.blocks[block].successors.begin(), function.blocks[block].successors.end());
    }
    for (const Read& read : history.exposedReads) {
        if (reached[read.block]) return &read;
    }
    return nullptr;
}

} // namespace

void markUndefinedRegisters(FunctionIr& function) {
    const std::vector<History> histories = collectHistories(function);
    std::vector<Step> steps;
    for (uint32_t number = 0; number < histories.size(); number++) {
        const Read* read = firstUndefinedRead(function, histories[number]);
        if (read == nullptr) continue;
        Op op;
        op.run = ops::undefine;
        op.location = read->op->location;
        op.trusted = read->op->trusted;
        op.mode.variant = read->onlyMoves && histories[number].writingBlocks.empty() ? 0 : 1;
        steps.push_back({op, Step::Role::pure, {{Value::Kind::reg, function.registers[number], number}}, {}});
    }
    std::vector<Step>& entry = function.blocks[0].steps;
    entry.insert(entry.begin(), steps.begin(), steps.end());
}

} // namespace warpwise::machine::compile
