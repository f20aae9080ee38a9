// Clusters: their barrier, their registers, and the addresses of one another's shared memory.
#include "simulator/isa/cluster.h"

#include "simulator/isa/addresses.h"
#include "simulator/machine/clusters.h"

namespace warpwise::isa {
namespace {

using ptx::Type;

// In the order of the values in askCluster.
constexpr std::string_view clusterRegisters[] = {
    "%clusterid.x",      "%clusterid.y",      "%clusterid.z",     "%nclusterid.x",     "%nclusterid.y",
    "%nclusterid.z",     "%cluster_ctaid.x",  "%cluster_ctaid.y", "%cluster_ctaid.z",  "%cluster_nctaid.x",
    "%cluster_nctaid.y", "%cluster_nctaid.z", "%cluster_ctarank", "%cluster_nctarank", "%is_explicit_cluster"};

const Op* askCluster(Warp& warp, const Op& op) {
    const LaunchRequest& request = warp.launch->request;
    const Dim3 size = request.clusterSize();
    const Dim3 at = request.grid.coordinatesOf(warp.block->index);
    const Dim3 grid = request.grid;
    const uint64_t values[] = {
        at.x / size.x,   at.y / size.y, at.z / size.z,    grid.x / size.x, grid.y / size.y,
        grid.z / size.z, at.x % size.x, at.y % size.y,    at.z % size.z,   size.x,
        size.y,          size.z,        warp.block->rank, size.count(),    request.cluster ? 1U : 0U};
    for (const unsigned lane : EachLane(warp.active)) warp.write(op.out[0], lane, values[op.immediate]);
    warp.shadows.clear(*warp.context, op.out[0], warp.active);
    return &op + 1;
}

// With a rank, an address in that block. Without one, the rank of an address's block.
const Op* mapAddress(Warp& warp, const Op& op) {
    const SharedLayout& layout = warp.launch->sharedLayout;
    for (const Ref input : op.in) requireDefined(warp, op, input, Use::address);
    for (const unsigned lane : EachLane(warp.active)) {
        const uint64_t at = warp.read(op.in[0], lane);
        const uint64_t rank =
            op.in.size() > 1 ? warp.read(op.in[1], lane) : layout.rankAt(at).value_or(warp.block->rank);
        const uint64_t mapped = rank == warp.block->rank ? layout.inOwnBlock(at) : layout.inBlock(at, rank);
        warp.write(op.out[0], lane, op.in.size() > 1 ? mapped : rank);
    }
    warp.shadows.clear(*warp.context, op.out[0], warp.active);
    return &op + 1;
}

void lowerMapping(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const Value window = constant(Width::wide, mnemonic.takeSpace() == ptx::Space::shared ? address::sharedWindow : 0);
    const Value at = b.compute("add.u64", {b.read(operands.at(1), Type::u64), window});
    if (operands.size() == 2) return b.emitInto(b.decoded, operands[0], Type::u32, {at});
    const Value mapped = b.newRegister(Width::wide);
    b.emit(b.decoded, {mapped}, {at, b.read(operands[2], Type::u32)});
    b.write(operands[0], b.compute("sub.u64", {mapped, window}), Type::u64);
}

// A relaxed arrival orders as much here as any other.
void lowerClusterBarrier(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    lowerHint(b, mnemonic, operands);
    b.emit(b.decoded, {}, {});
}

constexpr Entry clusterRows[] = {
    {{"barrier", 90, Pipe::barrier},
     lowerClusterBarrier,
     always<arriveAtCluster>,
     [](Mnemonic& m, Mode&) { return m.mentions(".cluster.arrive"); }},
    {{"barrier", 90, Pipe::barrier},
     lowerClusterBarrier,
     always<awaitCluster>,
     [](Mnemonic& m, Mode&) { return m.mentions(".cluster.wait"); }},
    {{"mapa", 90, Pipe::integer}, lowerMapping, always<mapAddress>},
    {{"getctarank", 90, Pipe::integer}, lowerMapping, always<mapAddress>},
    {{"cluster-register", 90, Pipe::none, Role::pure}, nullptr, always<askCluster>},
    // A launch here starts only when the one before it has ended, which is all that this can wait for.
    {{"griddepcontrol", 90, Pipe::control}, lowerHint},
};

} // namespace

std::optional<Value> readClusterRegister(Builder& b, std::string_view name) {
    const auto* found = std::ranges::find(clusterRegisters, name);
    if (found == std::end(clusterRegisters)) return std::nullopt;
    Operation op = Builder::operation("cluster-register");
    op.immediate = found - clusterRegisters;
    const Value result = b.newRegister(name.starts_with("%is_") ? Width::predicate : Width::narrow);
    b.emit(op, {result}, {});
    return result;
}

Family clusterInstructions() {
    return clusterRows;
}

} // namespace warpwise::isa
