// Atomic operations. The lanes take their turns in order.
#include "simulator/isa/atomic.h"

#include "simulator/isa/addresses.h"
#include "simulator/isa/arithmetic.h"
#include "simulator/isa/float_formats.h"
#include "simulator/machine/addressing.h"

#include <atomic>
#include <cmath>

namespace warpwise::isa {
namespace {

// In the order in which takeAtomicOperation names them.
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

// Only floats can be added, and the lesser or greater chosen.
uint64_t combineFloats(ptx::Type type, AtomicOperation operation, uint64_t a, uint64_t b, bool inGlobalMemory) {
    if (ptx::isPair(type)) {
        const Type half = ptx::elementOf(type);
        return combineFloats(half, operation, a, b, false) | combineFloats(half, operation, a >> 16, b >> 16, false)
                                                                 << 16;
    }
    Mode mode;
    mode.flushSubnormals = type == Type::f32 && inGlobalMemory; // the L2 cache's adders do
    const double x = decode(type, a, mode.flushSubnormals);
    const double y = decode(type, b, mode.flushSubnormals);
    if (operation == AtomicOperation::add) return encodeResult(type, x + y, mode);
    const bool isLess = x < y || (x == y && std::signbit(x));
    return encode(type, std::isnan(y) || (!std::isnan(x) && isLess == (operation == AtomicOperation::minimum)) ? x : y);
}

// An exchange only moves the old value. Every other operation computes with it.
Shadow judgeOldValue(Warp& warp, const Op& op, const Window& window, unsigned lane, uint32_t offset) {
    const unsigned size = ptx::bytesOf(op.mode.type);
    const Shadow shadow = shadowOfMemory(warp, warp.siteOf(op), window, lane, offset, size);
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
    Operation op = b.decoded;
    if (!takeAtomicOperation(mnemonic, op.mode) || ptx::bytesOf(type) < 2) throw Unsupported{};
    mnemonic.take("v8");
    const Value base = lowerAccess(b, op, mnemonic, AccessKind::atomic, operands.at(where), mnemonic.takeSpace());
    op.order.isCompareAndSwap = static_cast<AtomicOperation>(op.mode.variant) == AtomicOperation::compareAndSwap;
    // Each element of a vector is atomic by itself.
    std::vector<Value> olds;
    for (const Value value : b.readAll(operands.at(where + 1), type)) {
        std::vector<Value> inputs{base, value};
        if (op.order.isCompareAndSwap) inputs.push_back(b.read(operands.at(where + 2), type));
        b.emit(op, {olds.emplace_back(b.newRegister(widthOf(type)))}, inputs);
        op.immediate += ptx::bytesOf(type);
    }
    for (size_t i = 0; where == 1 && i < olds.size(); i++) b.write(itemsOf(operands[0]).at(i), olds[i], type);
}

constexpr Entry atomicRows[] = {
    {{"atom", 11, Pipe::memory}, lowerAtomic, always<atomic>},
    {{"red", 11, Pipe::memory}, lowerAtomic, always<atomic>},
};

} // namespace

bool takeAtomicOperation(Mnemonic& mnemonic, Mode& mode) {
    const auto operation = mnemonic.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
    mode.variant = static_cast<uint8_t>(operation.value_or(0));
    mnemonic.take("noftz");
    return operation.has_value();
}

uint64_t combine(const Mode& mode, uint64_t old, uint64_t b, uint64_t c, bool inGlobalMemory) {
    const auto operation = static_cast<AtomicOperation>(mode.variant);
    if (ptx::isFloat(mode.type) && operation <= AtomicOperation::maximum)
        return combineFloats(mode.type, operation, old, b, inGlobalMemory);
    const Int128 before = numberOf(mode.type, old);
    const Int128 operand = numberOf(mode.type, b);
    switch (operation) {
        case AtomicOperation::add: return old + b;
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

Family atomicInstructions() {
    return atomicRows;
}

} // namespace warpwise::isa
