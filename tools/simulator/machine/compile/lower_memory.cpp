// Loads, stores, atomics and conversions of addresses. Every address becomes a generic one.
#include "simulator/machine/compile/builder.h"
#include "simulator/machine/ops/ops.h"

namespace warpwise::machine::compile {
namespace {

using Operands = std::vector<ptx::Operand>;
using ptx::Space;
using ptx::Type;

MemoryOrder takeOrder(ops::Opcode& opcode, AccessKind kind) {
    MemoryOrder order;
    order.kind = kind;
    order.isVolatile = opcode.take("volatile");
    order.releases = opcode.take("release") || opcode.take("acq_rel");
    order.isAtomic = opcode.take("relaxed") || opcode.take("acquire") || order.releases || kind == AccessKind::atomic;
    order.blockScope = opcode.takeOneOf({"cta", "gpu", "sys"}) == 0U;
    while (opcode.takeOneOf({"weak", "mmio", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "v2", "v4"})) {
    }
    return order;
}

// Returns the address's base. The Op takes its offset.
Value prepare(Builder& b, Op& op, ops::Opcode& opcode, AccessKind kind, const ptx::Operand& where, Space space) {
    op.mode.type = opcode.type();
    op.order = takeOrder(opcode, kind);
    const Builder::Address address = b.genericAddress(where, space);
    op.immediate = address.offset;
    if (op.order.releases) {
        Op fence = b.opWith(ops::fence);
        fence.order = op.order;
        b.emit(fence, Step::Role::effect, {}, {});
    }
    return address.base;
}

Operands valuesOf(const ptx::Operand& operand, Type type) {
    Operands values = itemsOf(operand);
    if (ptx::bytesOf(type) == 0 || !std::has_single_bit(values.size()) || values.size() > 4) throw Unsupported{};
    return values;
}

void lowerLoad(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const Type type = opcode.type();
    const Space space = opcode.takeSpace();
    const Operands targets = valuesOf(operands.at(0), type);
    std::vector<Value> values;
    if (b.isInRegisters(operands.at(1))) {
        takeOrder(opcode, AccessKind::load);
        for (size_t i = 0; i < targets.size(); i++)
            values.push_back(b.readParameter(operands[1], i * ptx::bytesOf(type), type));
    } else {
        Op op = b.opWith(ops::load(type));
        const Value base = prepare(b, op, opcode, AccessKind::load, operands[1], space);
        for (size_t i = 0; i < targets.size(); i++) values.push_back(b.newRegister(widthOf(type)));
        b.emit(op, Step::Role::effect, values, {base});
    }
    for (size_t i = 0; i < targets.size(); i++) b.write(targets[i], values[i], type);
}

void lowerStore(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const Type type = opcode.type();
    const Space space = opcode.takeSpace();
    std::vector<Value> values;
    for (const ptx::Operand& source : valuesOf(operands.at(1), type)) values.push_back(b.read(source, type));
    if (b.isInRegisters(operands[0])) {
        takeOrder(opcode, AccessKind::store);
        for (size_t i = 0; i < values.size(); i++)
            b.writeParameter(operands[0], i * ptx::bytesOf(type), values[i], type);
        return;
    }
    Op op = b.opWith(ops::store(type));
    values.insert(values.begin(), prepare(b, op, opcode, AccessKind::store, operands[0], space));
    b.emit(op, Step::Role::effect, {}, values);
}

void lowerAtomic(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const size_t where = opcode.name() == "atom" ? 1 : 0; // red has no result
    const Type type = opcode.type();
    const auto operation = opcode.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
    if (!operation || ptx::bytesOf(type) < 2) throw Unsupported{};
    opcode.take("noftz");
    Op op = b.opWith(ops::atomic);
    std::vector<Value> inputs{prepare(b, op, opcode, AccessKind::atomic, operands.at(where), opcode.takeSpace())};
    op.mode.variant = static_cast<uint8_t>(*operation);
    op.order.isCompareAndSwap = static_cast<ops::AtomicOperation>(*operation) == ops::AtomicOperation::compareAndSwap;
    inputs.push_back(b.read(operands.at(where + 1), type));
    if (op.order.isCompareAndSwap) inputs.push_back(b.read(operands.at(where + 2), type));
    const Value old = b.newRegister(widthOf(type));
    b.emit(op, Step::Role::effect, {old}, inputs);
    if (where == 1) b.write(operands[0], old, type);
}

// Only shared addresses differ from their generic form.
void lowerAddressConversion(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const bool toSpace = opcode.take("to");
    Value value = b.read(operands.at(1), Type::u64);
    if (opcode.takeSpace() == Space::shared) {
        value = b.compute(toSpace ? "sub.u64" : "add.u64", {value, constant(Width::wide, address::sharedWindow)});
    }
    b.write(operands[0], value, Type::u64);
}

void lowerSpaceTest(Builder& b, ops::Opcode& opcode, const Operands& operands) {
    const Space space = opcode.takeSpace();
    if (space != Space::global && space != Space::shared && space != Space::local) throw Unsupported{};
    const Value at = b.read(operands.at(1), Type::u64);
    const auto within = [&](uint64_t start, uint64_t size) {
        return b.compute("setp.lt.u64",
                         {b.compute("sub.u64", {at, constant(Width::wide, start)}), constant(Width::wide, size)});
    };
    const Value isShared = within(address::sharedWindow, uint64_t{1} << 32);
    const Value isLocal = within(address::ofFrame(0) - address::localMargin, uint64_t{1} << 60);
    const Value isGlobal = b.compute("not.pred", {b.compute("or.pred", {isShared, isLocal})});
    b.write(operands[0], space == Space::shared ? isShared : space == Space::local ? isLocal : isGlobal, Type::pred);
}

} // namespace

bool lowerMemory(Builder& builder, ops::Opcode& opcode, const Operands& operands) {
    const std::string_view name = opcode.name();
    if (name == "ld" || name == "ldu") lowerLoad(builder, opcode, operands);
    else if (name == "st") lowerStore(builder, opcode, operands);
    else if (name == "atom" || name == "red") lowerAtomic(builder, opcode, operands);
    else if (name == "cvta") lowerAddressConversion(builder, opcode, operands);
    else if (name == "isspacep") lowerSpaceTest(builder, opcode, operands);
    else if (name == "prefetch" || name == "prefetchu")
        while (opcode.takeAny()) {
        } // only a hint
    else return false;
    return true;
}

} // namespace warpwise::machine::compile
