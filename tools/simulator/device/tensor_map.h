// What the simulator keeps in the 128 opaque bytes of a CUtensorMap. The host encodes it, and a kernel's copy reads it.
#pragma once

#include "simulator/ptx/types.h"

#include <array>

namespace warpwise::device {

struct TensorMap {
    static constexpr uint64_t validMark = 0x7061'6d72'6f73'6e74;
    static constexpr unsigned mostDimensions = 5;

    uint64_t mark = validMark;
    uint64_t address = 0;
    std::array<uint64_t, mostDimensions> sizes{};
    std::array<uint64_t, mostDimensions> strides{}; // in bytes
    std::array<uint16_t, mostDimensions> box{};
    std::array<uint8_t, mostDimensions> steps{};
    uint8_t rank = 0;
    ptx::Type type = ptx::Type::none;
    uint8_t swizzleBytes = 0; // 0, 32, 64 or 128
    bool fillsWithNan = false;
    std::array<uint8_t, 13> unused{};

    // Why the driver refuses it, or null. A program can write over one, so a copy asks again.
    const char* flaw() const;
};
static_assert(sizeof(TensorMap) == 128);

// Where a swizzle moves the 16 bytes at an address in shared memory: their place in a row changes with the row.
constexpr uint64_t swizzled(uint64_t at, unsigned swizzleBytes, unsigned firstRow = 0) {
    return swizzleBytes == 0 ? at : at ^ (((at >> 7) - firstRow) & (swizzleBytes / 16 - 1)) << 4;
}

} // namespace warpwise::device
