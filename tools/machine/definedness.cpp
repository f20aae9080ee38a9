#include "machine/definedness.h"

#include "machine/launch.h"

namespace warpwise::machine {
namespace {

size_t rowIndex(const Context& context, Ref ref) {
    return (context.registerBase[static_cast<unsigned>(ref.bank)] + ref.offset) / rowBytes(ref.width);
}

uint64_t bitsOfRow(Width width) {
    return lowBits(width == Width::wide ? 64 : width == Width::narrow ? 32 : 1);
}

Doubt doubtOfResult(Warp& warp, const Op& op, unsigned lane) {
    Inputs values{};
    Inputs bits{};
    std::array<ByteState, 4> origins{};
    ByteState origin = 0;
    bool steersOp = false;
    for (unsigned i = 0; i < op.inputCount; i++) {
        const Doubt doubt = warp.doubts.get(*warp.context, op.in[i], lane);
        values[i] = warp.read(op.in[i], lane);
        bits[i] = doubt.bits;
        origins[i] = doubt.origin;
        if (doubt.bits != 0 && origin == 0) origin = doubt.origin;
        steersOp |= doubt.bits != 0 && !hasLane(op.dataInputs, i);
    }
    // "x |= bits" builds on what x held. Storing a bit field differs: it clears its bits first, or sets constant ones.
    const auto setsUndefinedBits = [&](unsigned i) {
        return op.in[i].isRegister() && (values[i] & ~bits[i] & bits[1 - i]) != 0;
    };
    const bool accumulates =
        op.flow == Flow::bitOr && op.out[0].width != Width::predicate && (setsUndefinedBits(0) || setsUndefinedBits(1));
    switch (steersOp || accumulates ? Flow::compute : op.flow) {
        case Flow::bitAnd: return {(bits[0] | bits[1]) & (values[0] | bits[0]) & (values[1] | bits[1]), origin};
        case Flow::bitOr: return {(bits[0] | bits[1]) & (~values[0] | bits[0]) & (~values[1] | bits[1]), origin};
        case Flow::select: return values[2] != 0 ? Doubt{bits[0], origins[0]} : Doubt{bits[1], origins[1]};
        case Flow::rearrange:
            for (const unsigned i : EachLane(op.dataInputs)) values[i] = bits[i];
            return {op.scalar(op.mode, values), origin};
        default: return {~uint64_t{0}, warp.launch->origins.computedWith(origin, warp.siteOf(op).location())};
    }
}

} // namespace

std::optional<ByteState> Origins::find(Origin::Cause cause, LocationId location, const Region* region) const {
    for (size_t id = 1; id < origins_.size(); id++) {
        const Origin& known = origins_[id];
        if (known.cause == cause && known.location == location && known.region == region && !known.computed) {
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

void Doubts::forgetAll() {
    for (std::vector<Row>& bank : rows_) {
        for (Row& row : bank) row.lanes = 0;
    }
    any_ = false;
}

LaneMask Doubts::lanes(const Context& context, Ref ref) const {
    if (!any_ || !ref.isRegister()) return 0;
    const std::vector<Row>& bank = rows_[static_cast<unsigned>(ref.bank)];
    const size_t index = rowIndex(context, ref);
    return index < bank.size() ? bank[index].lanes : 0;
}

Doubt Doubts::get(const Context& context, Ref ref, unsigned lane) const {
    if (!hasLane(lanes(context, ref), lane)) return {};
    return (*rows_[static_cast<unsigned>(ref.bank)][rowIndex(context, ref)].doubts)[lane];
}

void Doubts::set(const Context& context, Ref ref, unsigned lane, Doubt doubt) {
    doubt.bits &= bitsOfRow(ref.width);
    if (doubt.bits == 0) {
        clear(context, ref, laneBit(lane));
        return;
    }
    std::vector<Row>& bank = rows_[static_cast<unsigned>(ref.bank)];
    const size_t index = rowIndex(context, ref);
    if (index >= bank.size()) bank.resize(index + 1);
    Row& row = bank[index];
    if (!row.doubts) row.doubts = std::make_unique<Lanes<Doubt>>();
    (*row.doubts)[lane] = doubt;
    row.lanes |= laneBit(lane);
    any_ = true;
}

void Doubts::clear(const Context& context, Ref ref, LaneMask cleared) {
    if (lanes(context, ref) != 0) rows_[static_cast<unsigned>(ref.bank)][rowIndex(context, ref)].lanes &= ~cleared;
}

void propagateDoubts(Warp& warp, const Op& op) {
    if (op.flow == Flow::handled) return;
    const Context& context = *warp.context;
    LaneMask doubtful = 0;
    for (unsigned i = 0; i < op.inputCount; i++) {
        if (op.flow == Flow::decide) requireDefined(warp, op, op.in[i], Use::branch);
        else doubtful |= warp.doubts.lanes(context, op.in[i]) & warp.active;
    }
    if (op.outputCount == 0) return;
    const uint64_t resultBits = ptx::bitsOf(op.mode.type) == 16 && op.flow != Flow::compute ? lowBits(16) : ~0ULL;
    for (const unsigned lane : EachLane(doubtful)) {
        Doubt doubt = doubtOfResult(warp, op, lane);
        doubt.bits &= resultBits;
        warp.doubts.set(context, op.out[0], lane, doubt);
    }
    warp.doubts.clear(context, op.out[0], warp.active & ~doubtful);
}

void requireDefined(Warp& warp, const Op& op, Ref ref, Use use) {
    for (const unsigned lane : EachLane(warp.doubts.lanes(*warp.context, ref) & warp.active)) {
        const Origin& origin = warp.launch->origins[warp.doubts.get(*warp.context, ref, lane).origin];
        warp.launch->tell(&Observer::onUndefinedUse, warp.siteOf(op), warp.threadOf(lane), origin, use);
    }
}

void castDoubt(Warp& warp, const Context& context, Ref ref, unsigned lane, Doubt doubt) {
    if (!warp.doubts.any()) warp.stopAt = nullptr; // leaves the loop that ignores doubts
    warp.doubts.set(context, ref, lane, doubt);
}

} // namespace warpwise::machine
