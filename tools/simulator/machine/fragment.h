// How a warp's lanes share a matrix. Each holds some elements, packed into its registers in order.
#pragma once

#include "simulator/machine/lanes.h"
#include "simulator/ptx/types.h"

#include <algorithm>

namespace warpwise::machine {

struct Fragment {
    struct Cell {
        uint16_t row = 0, column = 0;

        Cell operator+(Cell other) const {
            return {static_cast<uint16_t>(row + other.row), static_cast<uint16_t>(column + other.column)};
        }
        bool operator==(const Cell&) const = default;
    };

    ptx::Type type = ptx::Type::none;
    unsigned rows = 0, columns = 0;
    // An element lies at the sum of its lane's cell and its own.
    Lanes<Cell> ofLane{};
    std::vector<Cell> ofElement{1};

    unsigned elementsPerRegister() const { return std::max(32 / ptx::bitsOf(type), 1U); }
    size_t registers() const { return ofElement.size() / elementsPerRegister(); }
};

} // namespace warpwise::machine
