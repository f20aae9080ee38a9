// The instructions of mbarriers.
#include <utility>
#include "simulator/isa/addresses.h"
#include "simulator/machine/lane_vectors.h"
#include "simulator/machine/mbarriers.h"

namespace warpwise::isa {
namespace {

using ptx::Type;

// The bits of an arrival's variant.
constexpr uint8_t dropsOut = 1, expectsBytes = 2;

// The first input is the address.
template <class Visit>
const Op* forEachMbarrier(Warp& warp, const Op& op, Visit visit) {
    for (const Ref input : op.in) requireDefined(warp, op, input, Use::address);
    const uint64_t* addresses = warp.row<uint64_t>(op.in[0]);
    for (LaneMask left = warp.active; left != 0;) {
        const uint64_t at = addresses[firstLane(left)];
        const LaneMask lanes = left & lanesWhere([&](unsigned i) { return addresses[i] == at; });
        visit(mbarrierAt(warp, op, lanes, at), lanes);
        left &= ~lanes;
    }
    return &op + 1;
}

int64_t countOf(const Warp& warp, const Op& op, unsigned lane) {
    return signExtend(warp.read(op.in[1], lane), 32);
}

const Op* setUp(Warp& warp, const Op& op) {
    for (const Ref input : op.in) requireDefined(warp, op, input, Use::address);
    for (const unsigned lane : EachLane(warp.active))
        setUpMbarrier(warp, op, lane, warp.read(op.in[0], lane), countOf(warp, op, lane));
    return &op + 1;
}

const Op* tearDown(Warp& warp, const Op& op) {
    return forEachMbarrier(warp, op, [](Mbarrier& barrier, LaneMask) { invalidate(barrier); });
}

const Op* arriveAtMbarrier(Warp& warp, const Op& op) {
    return forEachMbarrier(warp, op, [&](Mbarrier& barrier, LaneMask lanes) {
        if (barrier.pending == 0) finishPhase(barrier);
        warp.launch->notify(&Observer::onPhaseArrival, warp, lanes, static_cast<const PhasedBarrier&>(barrier),
                            Milestone());
        for (const unsigned lane : EachLane(lanes)) {
            int64_t count = countOf(warp, op, lane);
            if ((op.mode.variant & expectsBytes) != 0) {
                barrier.expectedBytesAt = warp.siteOf(op).lineOfUse();
                expectBytes(barrier, std::exchange(count, 1));
            }
            if ((op.mode.variant & dropsOut) != 0) barrier.expected -= count;
            warp.write(op.out[0], lane, arrive(warp, op, lane, barrier, count));
        }
        warp.shadows.clear(*warp.context, op.out[0], lanes);
    });
}

template <int Sign>
const Op* countBytes(Warp& warp, const Op& op) {
    return forEachMbarrier(warp, op, [&](Mbarrier& barrier, LaneMask lanes) {
        if (Sign > 0) barrier.expectedBytesAt = warp.siteOf(op).lineOfUse();
        for (const unsigned lane : EachLane(lanes)) expectBytes(barrier, Sign * countOf(warp, op, lane));
    });
}

// Without .noinc, which is a variant of 1, the phase waits for this arrival on top of those that it expects.
const Op* arriveForCopies(Warp& warp, const Op& op) {
    return forEachMbarrier(warp, op, [&](Mbarrier& barrier, LaneMask lanes) {
        if (op.mode.variant == 0) barrier.pending += countLanes(lanes);
        arriveAfterCopies(warp, lanes, barrier);
    });
}

// Every scope, and .relaxed too, orders as much here as the widest.
Value barrierOperand(Builder& b, Mnemonic& mnemonic, const ptx::Operand& operand) {
    takeOrder(mnemonic, AccessKind::load);
    return b.pointer(operand, mnemonic.takeSpace());
}

void lowerPlainUse(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    std::vector<Value> inputs{barrierOperand(b, mnemonic, operands.at(0))};
    if (operands.size() > 1) inputs.push_back(b.read(operands[1], Type::u32));
    b.emit(b.decoded, {}, inputs);
}

void lowerArrival(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Value count = operands.size() > 2 ? b.read(operands[2], Type::u32) : narrow(1);
    b.emitInto(b.decoded, operands.at(0), Type::b64, {barrierOperand(b, mnemonic, operands.at(1)), count});
}

void lowerWait(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Value phase = b.read(operands.at(2), b.decoded.mode.variant != 0 ? Type::u32 : Type::b64);
    b.emitInto(b.decoded, operands[0], Type::pred, {barrierOperand(b, mnemonic, operands[1]), phase});
}

void lowerPendingCount(Builder& b, Mnemonic&, const Operands& operands) {
    b.write(operands.at(0), b.resize(b.read(operands.at(1), Type::b64), Width::narrow), Type::u32);
}

bool decodeArrival(Mnemonic& mnemonic, Mode& mode) {
    const std::optional<unsigned> which = mnemonic.takeOneOf({"arrive", "arrive_drop"});
    if (!which) return false;
    mnemonic.take("noComplete");
    mode.variant = static_cast<uint8_t>(*which * dropsOut | (mnemonic.take("expect_tx") ? expectsBytes : 0));
    return true;
}

bool decodeWait(Mnemonic& mnemonic, Mode& mode) {
    if (!mnemonic.takeOneOf({"test_wait", "try_wait"})) return false;
    mode.variant = mnemonic.take("parity") ? 1 : 0;
    return true;
}

bool decodeArrivalForCopies(Mnemonic& mnemonic, Mode& mode) {
    if (!mnemonic.take("mbarrier")) return false;
    mode.variant = mnemonic.take("noinc") ? 1 : 0;
    return mnemonic.take("async") && mnemonic.take("arrive");
}

constexpr Entry mbarrierRows[] = {
    {{"mbarrier", 80, Pipe::barrier}, lowerPlainUse, always<setUp>, [](Mnemonic& m, Mode&) { return m.take("init"); }},
    {{"mbarrier", 80, Pipe::barrier},
     lowerPlainUse,
     always<tearDown>,
     [](Mnemonic& m, Mode&) { return m.take("inval"); }},
    {{"mbarrier", 80, Pipe::barrier}, lowerArrival, always<arriveAtMbarrier>, decodeArrival},
    {{"mbarrier", 80, Pipe::barrier}, lowerWait, always<awaitPhase>, decodeWait},
    {{"mbarrier", 80, Pipe::integer},
     lowerPendingCount,
     nullptr,
     [](Mnemonic& m, Mode&) { return m.take("pending_count"); }},
    {{"mbarrier", 90, Pipe::barrier},
     lowerPlainUse,
     always<countBytes<1>>,
     [](Mnemonic& m, Mode&) { return m.take("expect_tx"); }},
    {{"mbarrier", 90, Pipe::barrier},
     lowerPlainUse,
     always<countBytes<-1>>,
     [](Mnemonic& m, Mode&) { return m.take("complete_tx"); }},
    {{"cp", 80, Pipe::barrier}, lowerPlainUse, always<arriveForCopies>, decodeArrivalForCopies},
};

} // namespace

Family mbarrierInstructions() {
    return mbarrierRows;
}

} // namespace warpwise::isa
