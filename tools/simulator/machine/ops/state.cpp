// Ops that read or change the machine's own state.
#include "simulator/machine/launch.h"
#include "simulator/machine/ops/ops.h"

#include <algorithm>

namespace warpwise::machine::ops {
namespace {

const Op* give(Warp& warp, const Op& op, uint64_t value) {
    for (const unsigned lane : EachLane(warp.active)) warp.write(op.out[0], lane, value);
    warp.shadows.clear(*warp.context, op.out[0], warp.active);
    return &op + 1;
}

} // namespace

const Op* undefine(Warp& warp, const Op& op) {
    constexpr uint64_t junk = 0x7b7b7b7b'7b7b7b7b;
    give(warp, op, junk);
    const Site site = warp.siteOf(op);
    if (site.trusted()) return &op + 1;

    Origins& origins = warp.launch->origins;
    std::optional<ByteState> id = origins.find(Origin::Cause::variable, site.location(), nullptr);
    if (!id) {
        Origin origin;
        origin.cause = Origin::Cause::variable;
        origin.location = site.location();
        id = origins.add(std::move(origin));
    }
    if (op.mode.variant != 0) id = origins.computedWith(*id, site.location());
    for (const unsigned lane : EachLane(warp.active))
        markUndefined(warp, *warp.context, op.out[0], lane, {~uint64_t{0}, *id});
    return &op + 1;
}

const Op* frameAddress(Warp& warp, const Op& op) {
    return give(warp, op, address::ofFrame(warp.context->localBase));
}

const Op* parameterAddress(Warp& warp, const Op& op) {
    Launch& launch = *warp.launch;
    if (launch.parameterRegion == nullptr) {
        const std::vector<uint8_t>& arguments = launch.request.arguments;
        Region& region = launch.device.memory.allocate(Region::Kind::parameter, arguments.size());
        std::ranges::copy(arguments, region.data);
        region.markWritten(0, region.size);
        launch.parameterRegion = &region;
    }
    return give(warp, op, launch.parameterRegion->base + op.immediate);
}

// The clock counts steps, so a run repeats exactly. Each reading moves it on, so a loop that waits on it ends soon.
const Op* readClock(Warp& warp, const Op& op) {
    constexpr uint64_t stepsPerReading = 256;
    warp.launch->dependsOnBlockOrder = true;
    return give(warp, op, warp.launch->device.steps += stepsPerReading);
}

const Op* readActiveMask(Warp& warp, const Op& op) {
    return give(warp, op, warp.active);
}

const Op* sleep(Warp& warp, const Op& op) {
    warp.launch->device.steps += warp.read(op.in[0], firstLane(warp.active));
    return &op + 1;
}

const Op* fence(Warp& warp, const Op& op) {
    warp.launch->notify(&Observer::onFence, warp, op.order.blockScope);
    return &op + 1;
}

} // namespace warpwise::machine::ops
