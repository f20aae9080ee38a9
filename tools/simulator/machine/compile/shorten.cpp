// Takes the address arithmetic of -G code out of loops, and makes one Op of its three. Only arithmetic is touched.
#include "simulator/machine/compile/passes.h"
#include "simulator/machine/ops/arithmetic.h"
#include "simulator/machine/ops/vectorised.h"

#include <algorithm>
#include <span>

namespace warpwise::machine::compile {
namespace {

std::vector<uint32_t> countWrites(const FunctionIr& function) {
    std::vector<uint32_t> writes(function.registers.size());
    for (const Value parameter : function.parameters) writes[parameter.payload]++;
    for (const BasicBlock& block : function.blocks) {
        for (const Step& step : block.steps) {
            for (const Value value : step.out) writes[value.payload]++;
        }
    }
    return writes;
}

// The nearby step whose result the one after `before` sees, if what that step read has not changed since.
const Step* sourceOf(Value value, std::span<const Step> before) {
    constexpr size_t furthest = 12;
    for (size_t back = 1; value.isRegister() && back <= std::min(furthest, before.size()); back++) {
        const Step& step = before[before.size() - back];
        if (std::ranges::count(step.out, value) == 0) continue;
        const auto changesAnInput = [&](const Step& later) {
            return std::ranges::find_first_of(later.out, step.in) != later.out.end();
        };
        return std::ranges::any_of(before.last(back), changesAnInput) ? nullptr : &step;
    }
    return nullptr;
}

class Fusion {
public:
    // base + widen(index) * size
    void apply(Step& sum, std::span<const Step> before) const {
        if (sum.op.run != add_) return;
        for (const size_t side : {1, 0}) {
            const Step* scaling = sourceOf(sum.in[side], before);
            const uint64_t size = scaling != nullptr ? factorOf(*scaling) : 0;
            const Step* widening = size != 0 ? sourceOf(scaling->in[0], before) : nullptr;
            if (widening == nullptr || (widening->op.run != signed_ && widening->op.run != unsigned_)) continue;

            ops::Opcode opcode(widening->op.run == signed_ ? "mad.wide.s32" : "mad.wide.u32");
            Op fused = ops::decodeArithmetic(opcode)->op;
            fused.location = sum.op.location;
            fused.trusted = sum.op.trusted;
            fused.isUsers = sum.op.isUsers;
            sum.op = fused;
            sum.in = {widening->in[0], constant(Width::narrow, size), sum.in[1 - side]};
            return;
        }
    }

private:
    // 0 unless the step multiplies by a constant below 2^31.
    uint64_t factorOf(const Step& step) const {
        if ((step.op.run != shift_ && step.op.run != multiply_) || step.in[1].kind != Value::Kind::constant) return 0;
        const uint64_t amount = step.in[1].payload;
        if (step.op.run == shift_) return amount < 31 ? uint64_t{1} << amount : 0;
        return amount <= INT32_MAX ? amount : 0;
    }

    Handler add_ = ops::vectorised("add.s64");
    Handler shift_ = ops::vectorised("shl.b64");
    Handler multiply_ = ops::vectorised("mul.lo.s64");
    Handler signed_ = ops::vectorised("cvt.s64.s32");
    Handler unsigned_ = ops::vectorised("cvt.u64.u32");
};

// The one block outside the loop that leads into it, provided that it leads to its first.
BasicBlock* entryOf(FunctionIr& function, std::span<const uint32_t> loop,
                    const std::vector<std::vector<uint32_t>>& predecessors) {
    std::vector<bool> isInside(function.blocks.size());
    for (const uint32_t index : loop) isInside[index] = true;
    BasicBlock* entry = nullptr;
    for (const uint32_t index : loop) {
        for (const uint32_t from : predecessors[index]) {
            if (isInside[from]) continue;
            if (entry != nullptr || index != loop[0]) return nullptr;
            entry = &function.blocks[from];
        }
    }
    return entry;
}

void hoist(FunctionIr& function, std::span<const uint32_t> loop, BasicBlock& entry,
           const std::vector<uint32_t>& writes) {
    std::vector<bool> varies(function.registers.size());
    for (const uint32_t index : loop) {
        for (const Step& step : function.blocks[index].steps) {
            for (const Value value : step.out) varies[value.payload] = true;
        }
    }
    for (const uint32_t index : loop) {
        std::vector<Step>& steps = function.blocks[index].steps;
        for (Step& step : steps) {
            if (step.role > Step::Role::pure || step.op.scalar == nullptr || writes[step.out[0].payload] != 1) continue;
            if (std::ranges::any_of(step.in, [&](Value value) { return value.isRegister() && varies[value.payload]; }))
                continue;
            varies[step.out[0].payload] = false;
            entry.steps.push_back(step);
            step.op.run = nullptr;
        }
        std::erase_if(steps, [](const Step& step) { return step.op.run == nullptr; });
    }
}

} // namespace

void fuseAddressArithmetic(FunctionIr& function) {
    const Fusion fusion;
    for (BasicBlock& block : function.blocks) {
        for (size_t index = 0; index < block.steps.size(); index++)
            fusion.apply(block.steps[index], std::span(block.steps).first(index));
    }
}

void hoistLoopInvariants(FunctionIr& function) {
    const std::vector<uint32_t> order = orderBlocks(function);
    std::vector<size_t> position(function.blocks.size());
    std::vector<std::vector<uint32_t>> predecessors(function.blocks.size());
    for (size_t at = 0; at < order.size(); at++) {
        position[order[at]] = at;
        for (const uint32_t successor : function.blocks[order[at]].successors)
            predecessors[successor].push_back(order[at]);
    }
    const std::vector<uint32_t> writes = countWrites(function);
    // A loop is unbroken in this order, and an inner one starts later, so what leaves it may then leave the outer too.
    for (size_t first = order.size(); first-- > 0;) {
        size_t end = first;
        for (const uint32_t from : predecessors[order[first]]) end = std::max(end, position[from] + 1);
        const std::span<const uint32_t> loop = std::span(order).subspan(first, end - first);
        BasicBlock* entry = loop.empty() ? nullptr : entryOf(function, loop, predecessors);
        if (entry != nullptr) hoist(function, loop, *entry, writes);
    }
}

} // namespace warpwise::machine::compile
