// The address of an element of a row or a field. Its inputs are the index, the element's size, the row's address, and
// a constant with the bound in its low half and the number of the Subscript above.
#include "simulator/isa/arithmetic.h"
#include "simulator/machine/lane_vectors.h"
#include "simulator/machine/warp.h"

namespace warpwise::isa {
namespace {

uint64_t elementAddress(M, In in) {
    const auto index = static_cast<uint32_t>(in[0]);
    if (index >= static_cast<uint32_t>(in[3])) return address::ofStrayIndex(in[3], static_cast<int32_t>(index));
    return in[2] + uint64_t{index} * static_cast<uint32_t>(in[1]);
}

[[gnu::cold, gnu::noinline]] const Op* strayElements(Warp& warp, const Op& op) {
    for (const unsigned lane : EachLane(warp.active)) {
        Inputs inputs{};
        for (unsigned i = 0; i < inputs.size(); i++) inputs[i] = warp.read(op.in[i], lane);
        warp.write(op.out[0], lane, elementAddress(op.mode, inputs));
    }
    return &op + 1;
}

const Op* elements(Warp& warp, const Op& op) {
    const uint32_t* indices = warp.row<uint32_t>(op.in[0]);
    const uint32_t bound = *warp.row<uint32_t>(op.in[3]);
    if ((lanesWhere([=](unsigned i) { return indices[i] >= bound; }) & warp.active) != 0)
        return strayElements(warp, op);
    const uint32_t size = *warp.row<uint32_t>(op.in[1]);
    const uint64_t* bases = warp.row<uint64_t>(op.in[2]);
    computeLanes(warp.row<uint64_t>(op.out[0]), warp.active, [=](unsigned i) { return bases[i] + indices[i] * size; });
    return &op + 1;
}

constexpr Entry elementRows[] = {
    {{"element", 0, Pipe::integer, Role::pure, Flow::compute, 0, "twwtt", elementAddress}, nullptr, always<elements>},
};

} // namespace

Family elementInstructions() {
    return elementRows;
}

} // namespace warpwise::isa
