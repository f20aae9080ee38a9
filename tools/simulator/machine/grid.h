// The sizes of grids and blocks, and places in them.
#pragma once

#include <cstdint>

namespace warpwise::machine {

struct Dim3 {
    uint32_t x = 1, y = 1, z = 1;

    uint64_t count() const { return uint64_t{x} * y * z; }
    bool operator==(const Dim3&) const = default;
    Dim3 coordinatesOf(uint64_t index) const {
        return {static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
                static_cast<uint32_t>(index / x / y)};
    }
};

struct ThreadId {
    uint64_t block = 0;
    uint32_t thread = 0;
};

} // namespace warpwise::machine
