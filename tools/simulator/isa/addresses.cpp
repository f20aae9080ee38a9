// Conversions and tests of addresses, and what all accesses have in common. Every address becomes a generic one.
#include "simulator/isa/addresses.h"

namespace warpwise::isa {
namespace {

using ptx::Space;
using ptx::Type;

// Only shared addresses differ from their generic form.
void lowerAddressConversion(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool toSpace = mnemonic.take("to");
    Value value = b.read(operands.at(1), Type::u64);
    if (mnemonic.takeSpace() == Space::shared) {
        value = b.compute(toSpace ? "sub.u64" : "add.u64", {value, constant(Width::wide, address::sharedWindow)});
    }
    b.write(operands[0], value, Type::u64);
}

void lowerSpaceTest(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Space space = mnemonic.takeSpace();
    if (space != Space::global && space != Space::shared && space != Space::local) throw Unsupported{};
    const Value at = b.read(operands.at(1), Type::u64);
    const auto within = [&](uint64_t start, uint64_t size) {
        return b.compute("setp.lt.u64",
                         {b.compute("sub.u64", {at, constant(Width::wide, start)}), constant(Width::wide, size)});
    };
    const Value isShared = within(address::sharedWindow, uint64_t{1} << 32);
    if (space == Space::shared && b.image.features().mapsSharedMemory && !mnemonic.mentions("::cluster"))
        return b.write(operands[0], within(address::sharedWindow, uint64_t{1} << address::sharedRankShift), Type::pred);
    const Value isLocal = within(address::ofFrame(0) - address::localMargin, uint64_t{1} << 60);
    const Value isGlobal = b.compute("not.pred", {b.compute("or.pred", {isShared, isLocal})});
    b.write(operands[0], space == Space::shared ? isShared : space == Space::local ? isLocal : isGlobal, Type::pred);
}

void lowerPolicy(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    lowerHint(b, mnemonic, operands);
    b.write(operands.at(0), constant(Width::wide, 0), Type::b64);
}

constexpr Entry addressRows[] = {
    {{"cvta", 20, Pipe::integer}, lowerAddressConversion},
    {{"isspacep", 20, Pipe::integer}, lowerSpaceTest},
    {{"prefetch", 20, Pipe::memory}, lowerHint},
    {{"prefetchu", 20, Pipe::memory}, lowerHint},
    {{"createpolicy", 80, Pipe::integer}, lowerPolicy},
    {{"applypriority", 80, Pipe::memory}, lowerHint},
    {{"discard", 80, Pipe::memory}, lowerHint},
};

} // namespace

void lowerHint(Builder&, Mnemonic& mnemonic, const Operands&) {
    while (mnemonic.takeAny()) {
    }
}

void takeOrdering(Mnemonic& mnemonic, MemoryOrder& order) {
    const bool both = mnemonic.take("acq_rel") || mnemonic.take("sc");
    order.acquires = mnemonic.take("acquire") || both;
    order.releases = mnemonic.take("release") || both;
    if (mnemonic.take("cta")) order.scope = Scope::block;
    if (mnemonic.take("sys")) order.scope = Scope::system;
    mnemonic.takeOneOf({"gpu", "gl", "cluster"});
}

MemoryOrder takeOrder(Mnemonic& mnemonic, AccessKind kind) {
    MemoryOrder order;
    order.kind = kind;
    takeOrdering(mnemonic, order);
    order.isVolatile = mnemonic.take("volatile");
    order.isAtomic = mnemonic.take("relaxed") || order.acquires || order.releases || kind == AccessKind::atomic;
    order.isReadOnly = mnemonic.take("nc");
    while (mnemonic.takeOneOf({"weak", "mmio", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "v2", "v4"})) {
    }
    return order;
}

Value lowerAccess(Builder& b, Operation& operation, Mnemonic& mnemonic, AccessKind kind, const ptx::Operand& where,
                  Space space) {
    operation.order = takeOrder(mnemonic, kind);
    const Builder::Address address = b.genericAddress(where, space);
    operation.immediate = address.offset;
    return address.base;
}

Family addressInstructions() {
    return addressRows;
}

} // namespace warpwise::isa
