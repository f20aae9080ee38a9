// Atomic operations. The lanes take their turns in order.
#include "simulator/isa/addresses.h"
#include "simulator/isa/arithmetic.h"
#include "simulator/isa/float_formats.h"
#include "simulator/machine/addressing.h"

#include <atomic>

namespace warpwise::isa {
namespace {

// In the order in which lowerAtomic names them.
enum class AtomicOperation : uint8_t {
    add,
    minimum,
    maximum,
    increment,
    decrement,
    bitAnd,
    bitOr,
    bitXor,
    exchange,
    compareAndSwap
};

uint64_t addFloats(Type type, uint64_t a, uint64_t b, bool inGlobalMemory) {
    if (type == Type::f16x2)
        return addFloats(Type::f16, a, b, false) | addFloats(Type::f16, a >> 16, b >> 16, false) << 16;
    Mode mode;
    mode.flushSubnormals = type == Type::f32 && inGlobalMemory; // the L2 cache's adders do
    return encodeResult(type, decode(type, a, mode.flushSubnormals) + decode(type, b, mode.flushSubnormals), mode);
}

uint64_t combine(const Mode& mode, uint64_t old, uint64_t b, uint64_t c, bool inGlobalMemory) {
    const Int128 before = numberOf(mode.type, old);
    const Int128 operand = numberOf(mode.type, b);
    switch (static_cast<AtomicOperation>(mode.variant)) {
        case AtomicOperation::add:
            return ptx::isFloat(mode.type) ? addFloats(mode.type, old, b, inGlobalMemory) : old + b;
        case AtomicOperation::minimum: return before < operand ? old : b;
        case AtomicOperation::maximum: return before > operand ? old : b;
        case AtomicOperation::increment: return before >= operand ? 0 : old + 1;
        case AtomicOperation::decrement: return before == 0 || before > operand ? b : old - 1;
        case AtomicOperation::bitAnd: return old & b;
        case AtomicOperation::bitOr: return old | b;
        case AtomicOperation::bitXor: return old ^ b;
        case AtomicOperation::exchange: return b;
        default: return before == operand ? c : old;
    }
}

// An exchange only moves the old value. Every other operation computes with it.
Shadow judgeOldValue(Warp& warp, const Op& op, const Window& window, unsigned lane, uint32_t offset) {
    const unsigned size = ptx::bytesOf(op.mode.type);
    const Shadow shadow = shadowOfMemory(warp, op, window, lane, offset, size);
    std::memset(&window.region->state[offset], written, size);
    if (shadow.bits == 0 || static_cast<AtomicOperation>(op.mode.variant) == AtomicOperation::exchange) return shadow;
    // A narrow atomic is made from a compare-and-swap of the whole word, whose other bytes only move.
    if (op.order.isCompareAndSwap && shadow.bits != lowBits(8 * size)) return {};
    const Origin& origin = warp.launch->origins[shadow.origin];
    warp.launch->notify(&Observer::onUndefinedUse, warp.siteOf(op), warp.threadOf(lane), origin, Use::atomic);
    return {};
}

// False if one of the host's threads has changed the value meanwhile.
bool replace(Region& region, uint32_t offset, unsigned size, uint64_t old, uint64_t now) {
    const auto exchange = [&]<class T>(T expected) {
        return std::atomic_ref(*reinterpret_cast<T*>(region.data + offset))
            .compare_exchange_strong(expected, static_cast<T>(now));
    };
    if (region.isOnHost() && !region.isMirror() && size >= 4)
        return size == 4 ? exchange(static_cast<uint32_t>(old)) : exchange(old);
    std::memcpy(region.data + offset, &now, size);
    return true;
}

const Op* atomic(Warp& warp, const Op& op) {
    const unsigned size = ptx::bytesOf(op.mode.type);
    if (!op.order.isCompareAndSwap) requireDefined(warp, op, op.in[1], Use::store);
    Accesses accesses(warp, op, size);
    while (const Access* access = accesses.next()) {
        Region& region = *access->region;
        for (const unsigned lane : EachLane(access->lanes)) {
            const uint32_t offset = access->offsets[lane];
            const Shadow shadow =
                region.isFullyWritten() ? Shadow{} : judgeOldValue(warp, op, accesses.window(), lane, offset);
            uint64_t old = 0;
            uint64_t now = 0;
            const uint64_t third = op.in.size() > 2 ? warp.read(op.in[2], lane) : 0;
            do {
                std::memcpy(&old, region.data + offset, size);
                now = combine(op.mode, old, warp.read(op.in[1], lane), third, region.isGlobal());
            } while (!replace(region, offset, size, old, now));
            if (((now ^ old) & lowBits(8 * size)) != 0) warp.launch->memoryChanges++;
            warp.write(op.out[0], lane, old);
            if (shadow.bits != 0 || warp.shadows.any()) markUndefined(warp, *warp.context, op.out[0], lane, shadow);
        }
        warp.slice.spend(4 * countLanes(access->lanes));
    }
    for (const unsigned lane : EachLane(accesses.faulted())) warp.write(op.out[0], lane, 0);
    warp.shadows.clear(*warp.context, op.out[0], accesses.faulted());
    return &op + 1;
}

[[gnu::cold]] void lowerAtomic(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const size_t where = mnemonic.name() == "atom" ? 1 : 0; // red has no result
    const Type type = mnemonic.type();
    const auto operation = mnemonic.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
    if (!operation || ptx::bytesOf(type) < 2) throw Unsupported{};
    mnemonic.take("noftz");
    Operation op = b.decoded;
    std::vector<Value> inputs{
        lowerAccess(b, op, mnemonic, AccessKind::atomic, operands.at(where), mnemonic.takeSpace())};
    op.mode.variant = static_cast<uint8_t>(*operation);
    op.order.isCompareAndSwap = static_cast<AtomicOperation>(*operation) == AtomicOperation::compareAndSwap;
    inputs.push_back(b.read(operands.at(where + 1), type));
    if (op.order.isCompareAndSwap) inputs.push_back(b.read(operands.at(where + 2), type));
    const Value old = b.newRegister(widthOf(type));
    b.emit(op, {old}, inputs);
    if (where == 1) b.write(operands[0], old, type);
}

constexpr Entry atomicRows[] = {
    {{"atom", 11, Pipe::memory}, lowerAtomic, always<atomic>},
    {{"red", 11, Pipe::memory}, lowerAtomic, always<atomic>},
};

} // namespace

Family atomicInstructions() {
    return atomicRows;
}

} // namespace warpwise::isa
