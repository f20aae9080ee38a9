// The "video" instructions behind __vabsdiffu4 and its kin, on whole words or on their halves or bytes.
#include "simulator/isa/arithmetic.h"

#include <algorithm>

namespace warpwise::isa {
namespace {

enum class Video : uint8_t { add, subtract, difference, minimum, maximum, average, shiftLeft, shiftRight };
constexpr uint8_t operationBits = 7, accumulates = 8, wraps = 16;

Int128 apply(uint8_t variant, Int128 a, Int128 b) {
    const auto count = static_cast<unsigned>((variant & wraps) != 0 ? b & 31 : std::min<Int128>(b, 32));
    switch (static_cast<Video>(variant & operationBits)) {
        case Video::add: return a + b;
        case Video::subtract: return a - b;
        case Video::difference: return a < b ? b - a : a - b;
        case Video::minimum: return std::min(a, b);
        case Video::maximum: return std::max(a, b);
        case Video::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
        case Video::shiftLeft: return a * (Int128{1} << count);
        default: return a >> count;
    }
}

template <unsigned Parts>
uint64_t videoScalar(const Mode& mode, const Inputs& in) {
    constexpr unsigned width = 32 / Parts;
    // The 8- and 16-bit types come just before the 32-bit one of their kind.
    const auto narrowed = [](Type type) { return static_cast<Type>(static_cast<unsigned>(type) - Parts / 2); };
    const bool sums = (mode.variant & accumulates) != 0;
    uint64_t result = sums ? in[2] : 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        Int128 part = apply(mode.variant, numberOf(narrowed(mode.sourceType), in[0] >> shift),
                            numberOf(narrowed(mode.secondSourceType), in[1] >> shift));
        if (mode.saturate) part = clampTo(narrowed(mode.type), part);
        result += sums ? static_cast<uint64_t>(part) : (static_cast<uint64_t>(part) & lowBits(width)) << shift;
    }
    return result;
}

[[gnu::cold]] bool decodeVideo(Video operation, Mnemonic& mnemonic, Mode& mode) {
    for (const size_t i : {0, 1, 2}) {
        if (mnemonic.type(i) != Type::u32 && mnemonic.type(i) != Type::s32) return false;
    }
    mode = {mnemonic.type(0), mnemonic.type(1), mnemonic.type(2)};
    mode.saturate = mnemonic.take("sat");
    mnemonic.take("clamp");
    mode.variant = static_cast<uint8_t>(operation) | (mnemonic.take("add") ? accumulates : 0) |
                   (mnemonic.take("wrap") ? wraps : 0);
    return true;
}

template <Video Which, unsigned Parts>
constexpr Entry video(std::string_view name) {
    return arithmetic(name, Parts == 1 ? 20 : 30, Pipe::integer, Parts == 1 ? "wsu?" : "wsuw", videoScalar<Parts>,
                      [](Mnemonic& mnemonic, Mode& mode) { return decodeVideo(Which, mnemonic, mode); });
}

constexpr Entry videoRows[] = {
    video<Video::add, 1>("vadd"),
    video<Video::add, 2>("vadd2"),
    video<Video::add, 4>("vadd4"),
    video<Video::subtract, 1>("vsub"),
    video<Video::subtract, 2>("vsub2"),
    video<Video::subtract, 4>("vsub4"),
    video<Video::difference, 1>("vabsdiff"),
    video<Video::difference, 2>("vabsdiff2"),
    video<Video::difference, 4>("vabsdiff4"),
    video<Video::minimum, 1>("vmin"),
    video<Video::minimum, 2>("vmin2"),
    video<Video::minimum, 4>("vmin4"),
    video<Video::maximum, 1>("vmax"),
    video<Video::maximum, 2>("vmax2"),
    video<Video::maximum, 4>("vmax4"),
    video<Video::average, 2>("vavrg2"),
    video<Video::average, 4>("vavrg4"),
    video<Video::shiftLeft, 1>("vshl"),
    video<Video::shiftRight, 1>("vshr"),
};

} // namespace

Family videoInstructions() {
    return videoRows;
}

} // namespace warpwise::isa
