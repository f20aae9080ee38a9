// Branches, calls and the ways in which a thread ends.
#include "simulator/machine/launch.h"
#include "simulator/machine/ops/ops.h"

#include <utility>

namespace warpwise::machine::ops {
namespace {

void rememberLoop(Warp& warp, const Op& op) {
    Site& widest = warp.launch->widestLoop;
    if (widest.op == &op) return;
    const auto width = [](Site loop) {
        return std::pair(-static_cast<int>(loop.context->depth), loop.op - loop.op->target);
    };
    const Site loop = warp.siteOf(op);
    if (widest.op == nullptr || width(loop) > width(widest)) widest = loop;
}

// Charges for a turn of a loop, and tells whether its lanes are waiting for some other thread.
bool isPolling(Warp& warp, const Op& op) {
    warp.fuel -= &op - op.target + 2;
    if (warp.fuel <= 0) warp.stopAt = nullptr;
    rememberLoop(warp, op);
    if (warp.polled == 0) return false;
    const bool nothingChanged = warp.polled == warp.polledBefore && warp.changesAtPoll == warp.launch->memoryChanges;
    warp.polledBefore = std::exchange(warp.polled, 0);
    warp.changesAtPoll = warp.launch->memoryChanges;
    return nothingChanged || warp.fuel <= 0;
}

template <BranchWhen When, bool Backward>
const Op* takeBranch(Warp& warp, const Op& op) {
    LaneMask taken = warp.active;
    if constexpr (When == BranchWhen::isTrue) taken &= warp.predicate(op.in[0]);
    if constexpr (When == BranchWhen::isFalse) taken &= ~warp.predicate(op.in[0]);
    if (taken == 0) return &op + 1;
    const bool polls = Backward && isPolling(warp, op);
    if (taken == warp.active && !polls) return op.target;

    if (taken != warp.active) {
        if (op.mode.variant != notInSource) warp.launch->notify(&Observer::onDivergence, warp.siteOf(op));
        warp.suspend(warp.siteOf(*(&op + 1)), warp.active & ~taken);
    }
    warp.suspend(warp.siteOf(*op.target), taken, polls ? Group::State::polling : Group::State::ready);
    return suspended;
}

[[noreturn]] void failCall(Warp& warp, const Op& op, Fault::Kind kind, unsigned lane) {
    Fault fault;
    fault.kind = kind;
    fault.site = warp.siteOf(op);
    fault.thread = warp.threadOf(lane);
    warp.launch->notify(&Observer::onFault, fault);
    throw Outcome{Outcome::Kind::illegalAddress, {}, {}, {}};
}

const Context& contextOfCall(Warp& warp, const Op& op, const Routine& routine) {
    const Context& caller = *warp.context;
    for (const auto& known : caller.callees) {
        if (known->call == &op && known->routine == &routine) return *known;
    }
    auto callee = std::make_unique<Context>();
    callee->caller = &caller;
    callee->call = &op;
    callee->routine = &routine;
    callee->depth = caller.depth + 1;
    for (unsigned bank = 0; bank < widthCount; bank++) {
        callee->registerBase[bank] = caller.registerBase[bank] + caller.routine->frameBytes[bank];
    }
    callee->localBase = caller.localBase + caller.routine->localBytes;
    callee->location = warp.siteOf(op).location();
    callee->trusted = warp.siteOf(op).trusted();
    if (callee->depth > limits::callDepth || callee->localBase + routine.localBytes > limits::localBytesPerThread) {
        failCall(warp, op, Fault::Kind::stackOverflow, firstLane(warp.active));
    }
    return *caller.callees.emplace_back(std::move(callee));
}

// Copies values from the running frame into another.
void pass(Warp& warp, const std::vector<Ref>& values, const Context& to, const std::vector<Ref>& places,
          LaneMask lanes) {
    for (size_t i = 0; i < std::min(values.size(), places.size()); i++) {
        const Ref from = values[i];
        const Ref place = places[i];
        if (from.width != place.width) continue; // a function pointer was cast to the wrong type
        const auto bank = static_cast<unsigned>(place.bank);
        uint8_t* row = warp.registers[bank].data() + to.registerBase[bank] + place.offset;
        if (place.width == Width::wide) writeLanes(reinterpret_cast<uint64_t*>(row), warp.row<uint64_t>(from), lanes);
        else writeLanes(reinterpret_cast<uint32_t*>(row), warp.row<uint32_t>(from), lanes);
        if (!warp.shadows.any()) continue;
        warp.shadows.clear(to, place, lanes);
        for (const unsigned lane : EachLane(warp.shadows.lanes(*warp.context, from) & lanes)) {
            warp.shadows.set(to, place, lane, warp.shadows.get(*warp.context, from, lane));
        }
    }
}

void enter(Warp& warp, const Op& op, uint32_t function, LaneMask lanes) {
    const Routine& routine = warp.launch->image.routine(function);
    const Context& callee = contextOfCall(warp, op, routine);
    warp.openFrame(callee, lanes);

    pass(warp, op.lists->in, callee, routine.parameters, lanes);
    warp.suspend({routine.ops.data(), &callee}, lanes);
    warp.fuel -= 10 + static_cast<int64_t>(std::min<size_t>(routine.ops.size(), 30));
}

} // namespace

Handler branch(BranchWhen when, bool backward) {
    static constexpr Handler handlers[3][2] = {
        {takeBranch<BranchWhen::always, false>, takeBranch<BranchWhen::always, true>},
        {takeBranch<BranchWhen::isTrue, false>, takeBranch<BranchWhen::isTrue, true>},
        {takeBranch<BranchWhen::isFalse, false>, takeBranch<BranchWhen::isFalse, true>}};
    return handlers[static_cast<unsigned>(when)][backward ? 1 : 0];
}

const Op* call(Warp& warp, const Op& op) {
    enter(warp, op, static_cast<uint32_t>(op.immediate), warp.active);
    return suspended;
}

const Op* callIndirect(Warp& warp, const Op& op) {
    const Ref pointer = op.lists->in.back();
    requireDefined(warp, op, pointer, Use::address);
    for (LaneMask left = warp.active; left != 0;) {
        const uint64_t target = warp.read(pointer, firstLane(left));
        LaneMask lanes = 0;
        for (const unsigned lane : EachLane(left)) lanes |= warp.read(pointer, lane) == target ? laneBit(lane) : 0;
        const std::optional<uint32_t> function = warp.launch->image.functionAt(target);
        if (!function) failCall(warp, op, Fault::Kind::badCall, firstLane(left));
        enter(warp, op, *function, lanes);
        left &= ~lanes;
    }
    return suspended;
}

const Op* leave(Warp& warp, const Op& op) {
    const Context& callee = *warp.context;
    if (callee.caller == nullptr) return exitThread(warp, op);
    pass(warp, op.lists->in, *callee.caller, callee.call->lists->out, warp.active);
    warp.suspend({callee.call + 1, callee.caller}, warp.active);
    return suspended;
}

const Op* exitThread(Warp& warp, const Op&) {
    warp.alive &= ~warp.active;
    return suspended;
}

const Op* trap(Warp& warp, const Op& op) {
    throw Outcome{Outcome::Kind::trapped, {warp.siteOf(op).location()}, warp.threadOf(firstLane(warp.active)), {}};
}

const Op* unsupported(Warp& warp, const Op& op) {
    throw Outcome{Outcome::Kind::unsupported,
                  {warp.siteOf(op).location()},
                  warp.threadOf(firstLane(warp.active)),
                  warp.context->routine->messages[op.immediate]};
}

} // namespace warpwise::machine::ops
