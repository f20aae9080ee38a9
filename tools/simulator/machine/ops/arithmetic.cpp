#include "simulator/machine/ops/arithmetic.h"

#include "simulator/machine/ops/vectorised.h"
#include "simulator/machine/warp.h"

namespace warpwise::machine::ops {
namespace {

const Op* laneByLane(Warp& warp, const Op& op) {
    Inputs inputs{};
    for (const unsigned lane : EachLane(warp.active)) {
        for (unsigned i = 0; i < op.inputCount; i++) inputs[i] = warp.read(op.in[i], lane);
        warp.write(op.out[0], lane, op.scalar(op.mode, inputs));
    }
    warp.fuel -= 2 * countLanes(warp.active);
    return &op + 1;
}

} // namespace

Arithmetic::Arithmetic(const Mode& mode, Scalar scalar, ptx::Type resultType, std::vector<ptx::Type> inputTypes,
                       Flow flow, uint8_t dataInputs)
    : result(resultType), inputs(std::move(inputTypes)) {
    op.run = laneByLane;
    op.mode = mode;
    op.scalar = scalar;
    op.flow = flow;
    op.dataInputs = dataInputs;
}

std::optional<Arithmetic> decodeArithmetic(Opcode& opcode) {
    if (opcode.type() == ptx::Type::none) return std::nullopt;
    for (const auto family :
         {decodeBits, decodeConversion, decodeComparison, decodeInteger, decodeFloat, decodeVideo}) {
        std::optional<Arithmetic> arithmetic = family(opcode);
        if (!arithmetic) continue;
        if (const Handler faster = vectorised(opcode.text())) arithmetic->op.run = faster;
        return arithmetic;
    }
    return std::nullopt;
}

} // namespace warpwise::machine::ops
