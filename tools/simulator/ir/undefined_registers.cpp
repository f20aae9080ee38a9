// `int total;` leaves no trace in the PTX but a register that some path reads before anything writes it.
#include "simulator/ir/passes.h"

namespace warpwise::ir {
namespace {

struct Read {
    uint32_t block;
    const Operation* op;
    bool onlyMoves; // a store or an argument, which may be a struct's padding
};

struct History {
    std::vector<Read> exposedReads; // those with no write before them in their block
    std::vector<uint32_t> writingBlocks;
};

std::vector<History> collectHistories(const Function& function) {
    std::vector<History> histories(function.registers.size());
    for (const Value parameter : function.parameters) histories[parameter.payload].writingBlocks.push_back(0);
    for (uint32_t index = 0; index < function.blocks.size(); index++) {
        const auto isWrittenHere = [&](const History& history) {
            return !history.writingBlocks.empty() && history.writingBlocks.back() == index;
        };
        const auto noteRead = [&](Value value, const Operation& op, bool onlyMoves) {
            if (!value.isRegister() || isWrittenHere(histories[value.payload])) return;
            histories[value.payload].exposedReads.push_back({index, &op, onlyMoves});
        };
        const BasicBlock& block = function.blocks[index];
        for (const Instruction& instruction : block.instructions) {
            for (const Value value : instruction.in)
                noteRead(value, instruction,
                         instruction.opcode->role != Role::copy && instruction.opcode->flow != Flow::compute);
            for (const Value value : instruction.out) {
                if (!isWrittenHere(histories[value.payload])) histories[value.payload].writingBlocks.push_back(index);
            }
        }
        if (block.branches()) noteRead(block.condition, block.exit, false);
    }
    return histories;
}

// The first read that some path from the entry reaches without passing a write.
const Read* firstUndefinedRead(const Function& function, const History& history) {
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

void markUndefinedRegisters(Function& function, const Opcode& undefine) {
    const std::vector<History> histories = collectHistories(function);
    std::vector<Instruction> instructions;
    for (uint32_t number = 0; number < histories.size(); number++) {
        const Read* read = firstUndefinedRead(function, histories[number]);
        if (read == nullptr) continue;
        Operation op;
        op.opcode = &undefine;
        op.location = read->op->location;
        op.trusted = read->op->trusted;
        op.mode.variant = read->onlyMoves && histories[number].writingBlocks.empty() ? 0 : 1;
        instructions.push_back({op, {{Value::Kind::reg, function.registers[number], number}}, {}});
    }
    std::vector<Instruction>& entry = function.blocks[0].instructions;
    entry.insert(entry.begin(), instructions.begin(), instructions.end());
}

} // namespace warpwise::ir
