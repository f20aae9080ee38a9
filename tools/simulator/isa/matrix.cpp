#include "simulator/isa/matrix.h"

namespace warpwise::isa {
namespace {

// Visits each element of a register for a lane, with its cell and the position of its lowest bit.
template <class Visit>
void forEachElement(const Fragment& fragment, size_t index, LaneMask lanes, Visit visit) {
    const unsigned count = fragment.elementsPerRegister();
    for (unsigned element = 0; element < count; element++) {
        const Fragment::Cell own = fragment.ofElement[index * count + element];
        const unsigned shift = element * ptx::bitsOf(fragment.type);
        for (const unsigned lane : EachLane(lanes)) visit(lane, fragment.ofLane[lane] + own, shift);
    }
}

} // namespace

Matrix readFragment(Warp& warp, const Op& op, const Fragment& fragment, std::span<const Ref> registers,
                    bool mayBeRunning) {
    Matrix matrix(fragment.type, fragment.rows, fragment.columns);
    const uint64_t mask = lowBits(ptx::bitsOf(fragment.type));
    // Copies of elements are not read.
    const size_t needed = matrix.bits.size() / warpSize / fragment.elementsPerRegister();
    for (size_t index = 0; index < needed; index++) {
        const Ref row = registers[index];
        forEachElement(fragment, index, allLanes, [&](unsigned lane, Fragment::Cell cell, unsigned shift) {
            matrix.at(cell.row, cell.column) = warp.read(row, lane) >> shift & mask;
        });
        forEachElement(fragment, index, warp.shadows.lanes(*warp.context, row),
                       [&](unsigned lane, Fragment::Cell cell, unsigned shift) {
                           const Shadow shadow = warp.shadows.get(*warp.context, row, lane);
                           const Origin& origin = warp.launch->origins[shadow.origin];
                           if ((shadow.bits >> shift & mask) == 0) return;
                           if (origin.cause != Origin::Cause::runningProduct)
                               matrix.markUndefined(cell.row, cell.column, shadow.origin);
                           else if (!mayBeRunning)
                               warp.launch->notify(&Observer::onUndefinedUse, warp.siteOf(op), warp.threadOf(lane),
                                                   origin, Use::store);
                       });
    }
    return matrix;
}

void writeFragment(Warp& warp, const Op& op, const Fragment& fragment, const Matrix& matrix) {
    const uint64_t mask = lowBits(ptx::bitsOf(fragment.type));
    for (size_t index = 0; index < op.out.size(); index++) {
        const Ref row = op.out[index];
        forEachElement(fragment, index, allLanes, [&](unsigned lane, Fragment::Cell cell, unsigned shift) {
            warp.write(row, lane,
                       (shift == 0 ? 0 : warp.read(row, lane)) | (matrix.at(cell.row, cell.column) & mask) << shift);
        });
        warp.shadows.clear(*warp.context, row, allLanes);
        forEachElement(fragment, index, matrix.origins.empty() ? 0 : allLanes,
                       [&](unsigned lane, Fragment::Cell cell, unsigned shift) {
                           const ByteState origin = matrix.origins[cell.row * matrix.columns + cell.column];
                           if (origin == 0) return;
                           const uint64_t others = warp.shadows.get(*warp.context, row, lane).bits;
                           markUndefined(warp, *warp.context, row, lane,
                                         {others | mask << shift,
                                          warp.launch->origins.multipliedWith(origin, warp.siteOf(op).location())});
                       });
    }
}

void spreadUndefined(const Matrix& a, const Matrix& b, Matrix& sums) {
    // In a fourfold product, B has each one's columns in turn.
    const unsigned rowsOfAProduct = sums.rows * sums.columns / b.columns;
    for (unsigned i = 0; i < a.origins.size(); i++) {
        for (unsigned column = 0; a.origins[i] != 0 && column < sums.columns; column++)
            sums.markUndefined(i / a.columns, column, a.origins[i]);
    }
    for (unsigned i = 0; i < b.origins.size(); i++) {
        const unsigned firstRow = i % b.columns / sums.columns * rowsOfAProduct;
        for (unsigned row = 0; b.origins[i] != 0 && row < rowsOfAProduct; row++)
            sums.markUndefined(firstRow + row, i % sums.columns, b.origins[i]);
    }
}

} // namespace warpwise::isa
