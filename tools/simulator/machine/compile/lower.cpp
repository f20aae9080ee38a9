// Lowers a function's instructions one by one, and builds its blocks from its labels and branches.
#include "simulator/machine/compile/builder.h"
#include "simulator/machine/ops/ops.h"

#include <algorithm>

namespace warpwise::machine::compile {
namespace {

using Kind = ptx::Operand::Kind;
using Operands = std::vector<ptx::Operand>;

class Lowering {
public:
    Lowering(Image& image, const ptx::Function& function) : b_(image, function) {}

    FunctionIr run() && {
        const std::vector<ptx::Instruction>& instructions = b_.body.instructions;
        for (const ptx::Instruction& instruction : instructions) noteLabels(instruction.operands);
        for (const auto& [name, targets] : b_.body.branchTables) noteLabels(targets);
        if (!instructions.empty()) locate(instructions[0].position);
        orUnsupported("", [&] {
            if (b_.function.bodyText.data() == nullptr) throw Unsupported{std::string(b_.function.name)};
            b_.emitPrologue();
        });
        continueIn(b_.newBlock());
        for (uint32_t index = 0; index <= instructions.size(); index++) {
            if (const auto label = labels_.find(index); label != labels_.end()) continueIn(label->second);
            if (index < instructions.size()) lowerInstruction(instructions[index]);
        }
        orUnsupported("ret", [&] { lowerReturn(); });
        markPathsToLastStatement();
        return std::move(b_.ir);
    }

private:
    void noteLabels(const Operands& operands) {
        for (const ptx::Operand& operand : operands) {
            if (operand.kind == Kind::label && !labels_.contains(operand.index)) labels_[operand.index] = b_.newBlock();
        }
    }

    // The innermost line of the user's. Code from a header that was inlined without saying where keeps the last one.
    void locate(int position) {
        SourceMap& sources = b_.image.device().sources;
        const auto& files = b_.image.module().files;
        const int innermost = position;
        b_.prototype.isUsers = false;
        for (bool isLibrary = false; position >= 0; position = b_.body.positions[position].inlinedAt) {
            const ptx::SourcePosition& at = b_.body.positions[position];
            const auto file = files.find(at.file);
            const Author author = file == files.end() || at.line == 0 ? Author::system : sources.authorOf(file->second);
            isLibrary |= author == Author::algorithm;
            if (isLibrary) b_.prototype.trusted = true;
            if (author != Author::user) continue;
            b_.prototype.location = sources.intern(file->second, at.line);
            b_.prototype.trusted = isLibrary;
            b_.prototype.isUsers = position == innermost;
            statement_ = {at.line, at.column};
            if (homeFile_ == 0) homeFile_ = at.file;
            if (at.file != homeFile_) statement_ = {};
            return;
        }
    }

    void endBlock(std::vector<uint32_t> successors, Value condition = {}, uint8_t variant = 0) {
        BasicBlock& block = b_.ir.blocks[b_.block];
        block.successors = std::move(successors);
        block.condition = condition;
        block.exit = b_.prototype;
        block.exit.mode.variant = variant;
    }

    void continueIn(uint32_t next) {
        endBlock({next});
        b_.block = next;
    }

    void stop(const Op& op, Step::Role role = Step::Role::effect, std::vector<Value> inputs = {}) {
        b_.emit(op, role, {}, std::move(inputs));
        b_.block = b_.newBlock(); // whatever follows has no way in but a label
    }

    template <class Action>
    void orUnsupported(std::string_view opcode, Action action) {
        const uint32_t block = b_.block;
        const size_t steps = b_.ir.blocks[block].steps.size();
        std::string what;
        try {
            return action();
        } catch (const Unsupported& unsupported) {
            what = unsupported.what.empty() ? opcode : unsupported.what;
        } catch (const std::out_of_range&) { // it has too few operands
            what = opcode;
        }
        b_.block = block;
        b_.ir.blocks[block].steps.resize(steps);
        b_.ir.blocks[block].successors.clear();
        Op op = b_.opWith(ops::unsupported);
        op.immediate = static_cast<int64_t>(b_.ir.messages.size());
        b_.ir.messages.push_back(what);
        stop(op);
    }

    void lowerInstruction(const ptx::Instruction& instruction) {
        locate(instruction.position);
        ops::Opcode opcode(instruction.opcode);
        if (opcode.name() != "ret") {
            if (statement_ > lastStatement_) lastStatementBlocks_.clear();
            lastStatement_ = std::max(lastStatement_, statement_);
            if (statement_ == lastStatement_) lastStatementBlocks_.push_back(b_.block);
        }
        if (opcode.name() != "vote") opcode.take("uni"); // elsewhere only a promise that the lanes agree
        std::optional<uint32_t> afterGuard;
        orUnsupported(instruction.opcode, [&] {
            if (!instruction.guard) return;
            const Value guard = b_.read(*instruction.guard, ptx::Type::pred);
            const uint32_t guarded = b_.newBlock();
            afterGuard = b_.newBlock();
            endBlock({guarded, *afterGuard}, guard, opcode.name() == "bra" ? 0 : ops::notInSource);
            b_.block = guarded;
        });
        orUnsupported(instruction.opcode, [&] {
            const Operands& operands = instruction.operands;
            const bool known = lowerControl(opcode, operands) || lowerMemory(b_, opcode, operands) ||
                               lowerSynchronisation(b_, opcode, operands) || lowerArithmetic(b_, opcode, operands);
            if (!known || !opcode.understood()) throw Unsupported{};
        });
        if (afterGuard) continueIn(*afterGuard);
    }

    uint32_t blockOf(const ptx::Operand& label) const {
        if (label.kind != Kind::label) throw Unsupported{};
        return labels_.at(label.index);
    }

    bool lowerControl(ops::Opcode& opcode, const Operands& operands) {
        const std::string_view name = opcode.name();
        if (name == "bra") {
            endBlock({blockOf(operands.at(0))});
            b_.block = b_.newBlock();
        } else if (name == "brx") lowerJumpTable(opcode, operands);
        else if (name == "call") lowerCall(operands);
        else if (name == "ret") lowerReturn();
        else if (name == "exit") stop(b_.opWith(ops::exitThread));
        else if (name == "trap" || name == "brkpt") stop(b_.opWith(ops::trap));
        else return name == "pmevent";
        return true;
    }

    void lowerJumpTable(ops::Opcode& opcode, const Operands& operands) {
        opcode.take("idx");
        const Value index = b_.read(operands.at(0), ptx::Type::u32);
        uint64_t entry = 0;
        for (const ptx::Operand& target : b_.body.branchTables.at(operands.at(1).name)) {
            const Value matches = b_.compute("setp.eq.u32", {index, constant(Width::narrow, entry++)});
            const uint32_t next = b_.newBlock();
            endBlock({blockOf(target), next}, matches);
            b_.block = next;
        }
        stop(b_.opWith(ops::trap));
    }

    void lowerReturn() {
        std::vector<Value> results;
        for (uint32_t index = 0; index < b_.function.results.size(); index++) append(results, b_.unitsOf(index));
        stop(b_.opWith(ops::leave), Step::Role::transfer, results);
    }

    static void append(std::vector<Value>& values, const std::vector<Value>& more) {
        values.insert(values.end(), more.begin(), more.end());
    }

    std::vector<Value> unitsOfAll(const Operands& variables) {
        std::vector<Value> units;
        for (const ptx::Operand& variable : variables) {
            if (variable.kind != Kind::variable) throw Unsupported{};
            append(units, b_.unitsOf(variable.index));
        }
        return units;
    }

    // call (results), callee, (arguments), prototype: all but the callee are optional.
    void lowerCall(const Operands& operands) {
        const size_t position = operands.at(0).kind == Kind::list ? 1 : 0;
        const ptx::Operand& callee = operands.at(position);
        const std::vector<Value> results = unitsOfAll(position == 1 ? operands[0].items : Operands());
        std::vector<Value> arguments =
            unitsOfAll(position + 1 < operands.size() ? operands[position + 1].items : Operands());
        if (callee.kind == Kind::variable) {
            arguments.push_back(b_.read(callee, ptx::Type::u64));
            return b_.emit(b_.opWith(ops::callIndirect), Step::Role::transfer, results, arguments);
        }
        const std::optional<uint32_t> function = b_.image.functionNamed(callee.name);
        if (function && b_.image.module().functions[*function].bodyText.data() != nullptr) {
            Op op = b_.opWith(ops::call);
            op.immediate = *function;
            return b_.emit(op, Step::Role::transfer, results, arguments);
        }
        const Handler builtin = ops::builtin(callee.name);
        if (builtin == nullptr) throw Unsupported{plainName(callee.name)};
        b_.emit(b_.opWith(builtin), Step::Role::effect, results, arguments);
    }

    void markPathsToLastStatement() {
        std::vector<BasicBlock>& blocks = b_.ir.blocks;
        std::vector<std::vector<uint32_t>> predecessors(blocks.size());
        for (uint32_t index = 0; index < blocks.size(); index++) {
            for (const uint32_t successor : blocks[index].successors) predecessors[successor].push_back(index);
        }
        for (std::vector<uint32_t>& left = lastStatementBlocks_; !left.empty();) {
            const uint32_t index = left.back();
            left.pop_back();
            if (blocks[index].reachesLastStatement) continue;
            blocks[index].reachesLastStatement = true;
            left.insert(left.end(), predecessors[index].begin(), predecessors[index].end());
        }
    }

    Builder b_;
    std::map<uint32_t, uint32_t> labels_; // from an instruction's number to its block
    uint32_t homeFile_ = 0;
    std::pair<uint32_t, uint32_t> statement_; // line and column
    std::pair<uint32_t, uint32_t> lastStatement_;
    std::vector<uint32_t> lastStatementBlocks_;
};

} // namespace

FunctionIr lower(Image& image, const ptx::Function& function) {
    return Lowering(image, function).run();
}

} // namespace warpwise::machine::compile
