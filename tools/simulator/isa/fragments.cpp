#include "simulator/isa/fragments.h"

#include <cstdlib>

namespace warpwise::isa {
namespace {

using Cell = Fragment::Cell;

// Doubles the elements: the new ones lie a step away from the old.
void repeat(Fragment& fragment, unsigned rows, unsigned columns) {
    const Cell step{static_cast<uint16_t>(rows), static_cast<uint16_t>(columns)};
    const size_t count = fragment.ofElement.size();
    for (size_t i = 0; i < count; i++) fragment.ofElement.push_back(fragment.ofElement[i] + step);
}

void transpose(Fragment& fragment) {
    std::swap(fragment.rows, fragment.columns);
    for (Cell& cell : fragment.ofLane) std::swap(cell.row, cell.column);
    for (Cell& cell : fragment.ofElement) std::swap(cell.row, cell.column);
}

// A warp covers eight rows. Four lanes share each, and have `run` neighbouring elements apiece. Further such patches
// lie eight rows down, then along the rows, and then sixteen rows down; or with `isRowsLast`, first along the rows.
Fragment byQuads(ptx::Type type, unsigned rows, unsigned columns, unsigned run, bool isRowsLast = false) {
    Fragment fragment{type, rows, columns};
    for (unsigned lane = 0; lane < warpSize; lane++)
        fragment.ofLane[lane] = {static_cast<uint16_t>(lane / 4), static_cast<uint16_t>(lane % 4 * run)};
    for (unsigned step = 1; step < run; step *= 2) repeat(fragment, 0, step);
    if (rows > 8 && !isRowsLast) repeat(fragment, 8, 0);
    const std::vector<Cell> patch = fragment.ofElement;
    for (unsigned column = 4 * run; column < columns; column += 4 * run) {
        for (const Cell cell : patch) fragment.ofElement.push_back(cell + Cell{0, static_cast<uint16_t>(column)});
    }
    if (rows > 8 && isRowsLast) repeat(fragment, 8, 0);
    if (rows > 16) repeat(fragment, 16, 0);
    return fragment;
}

// Lanes 4i to 4i + 3 have the upper half of product i, and the four lanes 16 further on have the lower half.
Fragment fourfold(ptx::Type type, Factor which, bool isAlongK) {
    const bool isSums = which == Factor::sums;
    Fragment fragment{type, 32, isSums ? 8U : 4U};
    const bool hasFloats = type == ptx::Type::f32;
    for (unsigned lane = 0; lane < warpSize; lane++) {
        const unsigned inQuad = lane % 4;
        const unsigned down = hasFloats ? inQuad & 1 : isAlongK ? inQuad : 0;
        fragment.ofLane[lane] = {static_cast<uint16_t>(lane / 4 % 4 * 8 + lane / 16 * 4 + down),
                                 static_cast<uint16_t>(inQuad - down)};
    }
    repeat(fragment, isAlongK ? 0 : 1, isAlongK ? 1 : 0);
    const bool goesDown = hasFloats || !isAlongK;
    repeat(fragment, goesDown ? 2 : 0, goesDown ? 0 : 2);
    if (isSums) repeat(fragment, 0, 4);
    if (which == Factor::b) transpose(fragment);
    return fragment;
}

Fragment layOut(ProductShape shape, Factor which, ptx::Type type, bool isFourfold) {
    const bool byColumns = hasLane(shape.byColumns, static_cast<unsigned>(which));
    if (isFourfold) return fourfold(type, which, which == Factor::sums || byColumns == (which == Factor::b));
    // With m8n32, the hardware multiplies the transposes the other way round.
    const bool isTurned = shape.m == 8 && shape.n == 32;
    const unsigned run = std::max(32 / ptx::bitsOf(type), 1U);
    Fragment fragment = which == Factor::a   ? byQuads(type, shape.m, shape.k, run)
                        : which == Factor::b ? byQuads(type, shape.n, shape.k, run, !isTurned)
                        : isTurned           ? byQuads(type, shape.n, shape.m, 2)
                                             : byQuads(type, shape.m, shape.n, 2);
    if (which == Factor::b || (which == Factor::sums && isTurned)) transpose(fragment);
    // wmma's fragments of halves all have room for 16, as older GPUs needed, and hold copies there.
    while (shape.isWmma && which != Factor::sums && type == ptx::Type::f16 && fragment.ofElement.size() < 16)
        repeat(fragment, 0, 0);
    return fragment;
}

} // namespace

ProductShape ProductShape::takenFrom(Mnemonic& mnemonic) {
    const std::string text(mnemonic.text());
    for (size_t at = text.find(".m"); at != std::string::npos; at = text.find(".m", at + 1)) {
        const std::string part = text.substr(at + 1, text.find('.', at + 1) - at - 1);
        const size_t n = part.find('n');
        const size_t k = part.find('k');
        if (n == std::string::npos || k == std::string::npos || !mnemonic.take(part)) continue;
        const auto number = [&](size_t letter) { return std::strtoul(&part[letter + 1], nullptr, 10); };
        for (const size_t letter : {size_t{0}, n}) {
            if (number(letter) == 0 || number(letter) % 8 != 0 || number(letter) > 256) throw Unsupported{};
        }
        if (number(0) > 64 || !std::has_single_bit(number(k)) || number(k) < 4 || number(k) > 256) throw Unsupported{};
        return {static_cast<uint16_t>(number(n)), static_cast<uint16_t>(number(k)), static_cast<uint8_t>(number(0))};
    }
    throw Unsupported{};
}

const Fragment& fragmentOf(ProductShape shape, Factor which, ptx::Type type, bool isFourfold) {
    thread_local std::map<std::pair<int64_t, unsigned>, Fragment> known;
    const unsigned rest = static_cast<unsigned>(type) << 3 | static_cast<unsigned>(which) << 1 | (isFourfold ? 1 : 0);
    const auto [entry, isNew] = known.try_emplace({shape.asImmediate(), rest});
    if (isNew) entry->second = layOut(shape, which, type, isFourfold);
    return entry->second;
}

} // namespace warpwise::isa
