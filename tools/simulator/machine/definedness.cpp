#include "simulator/machine/definedness.h"

#include "simulator/machine/launch.h"

namespace warpwise::machine {
namespace {

size_t rowIndex(const Context& context, Ref ref) {
    return (context.registerBase[static_cast<unsigned>(ref.bank)] + ref.offset) / rowBytes(ref.width);
}

uint64_t bitsOfRow(Width width) {
    return lowBits(width == Width::wide ? 64 : width == Width::narrow ? 32 : 1);
}

Shadow shadowOfResult(Warp& warp, const Op& op, unsigned lane) {
    Inputs values{};
    Inputs bits{};
    std::array<ByteState, 4> origins{};
    ByteState origin = 0;
    bool steersOp = false;
    for (unsigned i = 0; i < op.in.size(); i++) {
        const Shadow shadow = warp.shadows.get(*warp.context, op.in[i], lane);
        values[i] = warp.read(op.in[i], lane);
        bits[i] = shadow.bits;
        origins[i] = shadow.origin;
        if (shadow.bits != 0 && origin == 0) origin = shadow.origin;
        steersOp |= shadow.bits != 0 && !hasLane(op.opcode->dataInputs, i);
    }
    // "x |= bits" builds on what x held. Storing a bit field differs: it clears its bits first, or sets constant ones.
    const auto setsUndefinedBits = [&](unsigned i) {
        return op.in[i].isRegister() && (values[i] & ~bits[i] & bits[1 - i]) != 0;
    };
    const bool accumulates = op.opcode->flow == Flow::bitOr && op.out[0].width != Width::predicate &&
                             (setsUndefinedBits(0) || setsUndefinedBits(1));
    switch (steersOp || accumulates ? Flow::compute : op.opcode->flow) {
        case Flow::bitAnd: return {(bits[0] | bits[1]) & (values[0] | bits[0]) & (values[1] | bits[1]), origin};
        case Flow::bitOr: return {(bits[0] | bits[1]) & (~values[0] | bits[0]) & (~values[1] | bits[1]), origin};
        case Flow::select: return values[2] != 0 ? Shadow{bits[0], origins[0]} : Shadow{bits[1], origins[1]};
        case Flow::rearrange:
            for (const unsigned i : EachLane(op.opcode->dataInputs)) values[i] = bits[i];
            return {op.opcode->scalar(op.mode, values), origin};
        default: break;
    }
    Origins& known = warp.launch->origins;
    if (known[origin].cause != Origin::Cause::runningProduct)
        return {~uint64_t{0}, known.computedWith(origin, warp.siteOf(op).location())};
    warp.launch->notify(&Observer::onUndefinedUse, warp.siteOf(op), warp.threadOf(lane), known[origin], Use::store);
    return {};
}

} // namespace

std::optional<ByteState> Origins::find(Origin::Cause cause, LocationId location, const Region* region,
                                       std::optional<uint64_t> offset) const {
    for (size_t id = 1; id < origins_.size(); id++) {
        const Origin& known = origins_[id];
        if (known.cause == cause && known.location == location && known.region == region && !known.computed &&
            offset.value_or(known.offset) == known.offset) {
            return static_cast<ByteState>(id);
        }
    }
    return std::nullopt;
}

ByteState Origins::add(Origin origin) {
    constexpr size_t mostMoved = written / 2; // each may yet need a twin that was computed with
    if (origins_.size() >= written || (!origin.computed && origins_.size() >= mostMoved)) return 1;
    origins_.push_back(std::move(origin));
    return static_cast<ByteState>(origins_.size() - 1);
}

ByteState Origins::computedWith(ByteState origin, LocationId location) {
    if (origins_[origin].computed) return origin;
    if (computed_[origin] == 0) {
        Origin twin = origins_[origin];
        twin.computed = true;
        twin.computedAt = location;
        computed_[origin] = add(std::move(twin));
    }
    return computed_[origin];
}

ByteState Origins::multipliedWith(ByteState origin, LocationId location) {
    const bool wasOnlyMoved = !origins_[origin].computed;
    const ByteState twin = computedWith(origin, location);
    origins_[twin].wasMultiplied |= wasOnlyMoved;
    return twin;
}

void ShadowRegisters::forget(ByteState origin) {
    any_ = false;
    for (std::vector<Row>& bank : rows_) {
        for (Row& row : bank) {
            for (const unsigned lane : EachLane(row.lanes)) {
                if ((*row.shadows)[lane].origin == origin) row.lanes &= ~laneBit(lane);
            }
            any_ |= row.lanes != 0;
        }
    }
}

void ShadowRegisters::forgetAll() {
    for (std::vector<Row>& bank : rows_) {
        for (Row& row : bank) row.lanes = 0;
    }
    any_ = false;
}

LaneMask ShadowRegisters::lanes(const Context& context, Ref ref) const {
    if (!any_ || !ref.isRegister()) return 0;
    const std::vector<Row>& bank = rows_[static_cast<unsigned>(ref.bank)];
    const size_t index = rowIndex(context, ref);
    return index < bank.size() ? bank[index].lanes : 0;
}

Shadow ShadowRegisters::get(const Context& context, Ref ref, unsigned lane) const {
    if (!hasLane(lanes(context, ref), lane)) return {};
    return (*rows_[static_cast<unsigned>(ref.bank)][rowIndex(context, ref)].shadows)[lane];
}

void ShadowRegisters::set(const Context& context, Ref ref, unsigned lane, Shadow shadow) {
    shadow.bits &= bitsOfRow(ref.width);
    if (shadow.bits == 0) {
        clear(context, ref, laneBit(lane));
        return;
    }
    std::vector<Row>& bank = rows_[static_cast<unsigned>(ref.bank)];
    const size_t index = rowIndex(context, ref);
    if (index >= bank.size()) bank.resize(index + 1);
    Row& row = bank[index];
    if (!row.shadows) row.shadows = std::make_unique<Lanes<Shadow>>();
    (*row.shadows)[lane] = shadow;
    row.lanes |= laneBit(lane);
    any_ = true;
}

void ShadowRegisters::clear(const Context& context, Ref ref, LaneMask cleared) {
    if (lanes(context, ref) != 0) rows_[static_cast<unsigned>(ref.bank)][rowIndex(context, ref)].lanes &= ~cleared;
}

void propagateShadows(Warp& warp, const Op& op) {
    if (op.opcode->flow == Flow::handled) return;
    const Context& context = *warp.context;
    LaneMask undefinedLanes = 0;
    for (unsigned i = 0; i < op.in.size(); i++) {
        if (op.opcode->flow == Flow::decide) requireDefined(warp, op, op.in[i], Use::branch);
        else undefinedLanes |= warp.shadows.lanes(context, op.in[i]) & warp.active;
    }
    if (op.out.empty()) return;
    const uint64_t resultBits =
        ptx::bitsOf(op.mode.type) == 16 && op.opcode->flow != Flow::compute ? lowBits(16) : ~0ULL;
    for (const unsigned lane : EachLane(undefinedLanes)) {
        Shadow shadow = shadowOfResult(warp, op, lane);
        shadow.bits &= resultBits;
        warp.shadows.set(context, op.out[0], lane, shadow);
    }
    warp.shadows.clear(context, op.out[0], warp.active & ~undefinedLanes);
}

void requireDefined(Warp& warp, const Op& op, Ref ref, Use use) {
    for (const unsigned lane : EachLane(warp.shadows.lanes(*warp.context, ref) & warp.active)) {
        const Origin& origin = warp.launch->origins[warp.shadows.get(*warp.context, ref, lane).origin];
        warp.launch->notify(&Observer::onUndefinedUse, warp.siteOf(op), warp.threadOf(lane), origin, use);
    }
}

void markUndefined(Warp& warp, const Context& context, Ref ref, unsigned lane, Shadow shadow) {
    if (!warp.shadows.any()) warp.stopAt = nullptr; // leaves the loop that ignores shadows
    warp.shadows.set(context, ref, lane, shadow);
}

} // namespace warpwise::machine
