// A whole matrix, gathered from a warp's registers or from shared memory for one product.
#pragma once

#include "simulator/isa/fragments.h"
#include "simulator/machine/launch.h"

namespace warpwise::isa {

struct Matrix {
    Matrix(ptx::Type elementType, unsigned rowCount, unsigned columnCount)
        : type(elementType), rows(rowCount), columns(columnCount), bits(size_t{rows} * columns) {}

    uint64_t& at(unsigned row, unsigned column) { return bits[row * columns + column]; }
    uint64_t at(unsigned row, unsigned column) const { return bits[row * columns + column]; }
    void markUndefined(unsigned row, unsigned column, ByteState origin) {
        origins.resize(bits.size());
        origins[row * columns + column] = origin;
    }

    ptx::Type type;
    unsigned rows, columns;
    std::vector<uint64_t> bits;     // by rows
    std::vector<ByteState> origins; // of its undefined elements, and empty if it has none
};

// Sums that an earlier wgmma is still working on may be the sums of the next, and nothing else.
Matrix readFragment(Warp& warp, const Op& op, const Fragment& fragment, std::span<const Ref> registers,
                    bool mayBeRunning = false);
void writeFragment(Warp& warp, const Op& op, const Fragment& fragment, const Matrix& matrix);

// An undefined element of A spoils its row of the sums, and one of B its column.
void spreadUndefined(const Matrix& a, const Matrix& b, Matrix& sums);

} // namespace warpwise::isa
