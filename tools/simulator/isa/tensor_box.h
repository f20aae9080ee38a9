// The box of a tensor that one copy moves, as rows of bytes in global memory and their places in shared memory.
#pragma once

#include "simulator/device/tensor_map.h"
#include "simulator/machine/pieces.h"

namespace warpwise::isa {

class TensorBox {
public:
    // Ends the launch if there is no such map at the address, or the corner does not suit it.
    TensorBox(machine::Warp& warp, const machine::Op& op, unsigned lane, uint64_t mapAddress,
              std::span<const machine::Ref> corner, bool isStore);

    const device::TensorMap& map() const { return map_; }
    // The payload has the box's rows one after another.
    uint32_t bytes() const { return rows_ * rowBytes_; }

    // Those parts of it that lie inside the tensor.
    void findInGlobal(machine::PieceFinder& finder) const;
    void findInShared(machine::PieceFinder& finder, uint64_t tile) const;

    // A load's payload, before and after its elements are read.
    void fillOutside(machine::Payload& payload) const;
    void convert(machine::Payload& payload) const;

private:
    void requireInsideBuffer(uint64_t at, uint64_t bytes) const;

    machine::Warp& warp_;
    const machine::Op& op_;
    unsigned lane_;
    device::TensorMap map_;
    std::array<int64_t, device::TensorMap::mostDimensions> corner_{}, counts_{};
    uint32_t rows_ = 1;
    uint32_t rowBytes_ = 0;
};

} // namespace warpwise::isa
