#include <random>

#include <fmt/format.h>

#include "machine/instruction_cases.h"
#include "machine/matrix_cases.h"
#include "simulator/isa/float_formats.h"

namespace warpwise::testing {
namespace {

using machine::lowBits;
using ptx::Type;

enum class Values : uint8_t { whole, close, spread, noSum, anyFinite, tiny, sparse, edges, count };

class Elements {
public:
    explicit Elements(const std::string& seed) {
        std::seed_seq sequence(seed.begin(), seed.end());
        random_.seed(sequence);
    }

    uint64_t next(Type type, Values values, bool isSum, Type factor) {
        if (!ptx::isFloat(type)) return integer(values, isSum);
        const isa::Format format = isa::formatOf(type == Type::tf32 ? Type::f32 : type);
        const int least = format.smallestExponent();
        // Products come near the end of the sum's range, as far as the factors' own range allows.
        const int small = std::max(isa::formatOf(factor).smallestExponent(), factor == Type::f64 ? -520 : -68);
        switch (values) {
            case Values::whole: return isa::encode(type, between(-3, 3));
            case Values::close: return real(format, -1, 1);
            case Values::spread: return real(format, -8, 4);
            case Values::noSum: return isSum ? 0 : real(format, -4, 4);
            case Values::anyFinite: return real(format, least - 1, isSum ? -least : std::min(1 - least, 62));
            case Values::tiny:
                return isSum ? real(format, 2 * small - 12, 2 * small + 6) : real(format, small - 2, small + 3);
            case Values::sparse:
                if (random_() % 4 != 0) return random_() % 2 * format.sign();
                return random_() % 2 == 0 ? real(format, least - 1, least - 1) : real(format, -least - 3, -least);
            default:
                if (random_() % 40 != 0) return real(format, -2, 2);
                const std::array<uint64_t, 6> edges = {
                    0, 1, format.infinity() - 1, format.infinity(), format.infinity(), format.sign() - 1};
                const uint64_t edge = edges[random_() % edges.size()];
                return edge | random_() % 2 * format.sign();
        }
    }

private:
    int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

    uint64_t integer(Values values, bool isSum) {
        constexpr uint64_t overflow = uint64_t{1} << 31;
        return isSum && values >= Values::anyFinite ? overflow + between(-30000, 30000) : random_();
    }

    uint64_t real(isa::Format format, int low, int high) {
        const uint64_t field = std::max(between(low, high) - format.smallestExponent() + 1, 0);
        return field << format.fractionBits | (random_() & (format.sign() | lowBits(format.fractionBits)));
    }

    std::mt19937_64 random_;
};

} // namespace

std::string MatrixCase::kernel() const {
    return fmt::format(R"(.visible .entry k(.param .u64 inputs, .param .u64 results) {{
    .reg .b32 a<8>, b<8>, c<128>, d<8>, i, j, s; .reg .f64 fa<8>, fb<8>, fc<8>, fd<8>;
    .reg .b64 ain, bin, cin, out, at, da, db; .reg .pred p;
    mov.u32 i, %tid.x; mov.u32 j, %ctaid.x;
    ld.param.u64 ain, [inputs]; mad.wide.u32 ain, j, {1}, ain; add.u64 bin, ain, {0}; add.u64 cin, bin, {0};
    ld.param.u64 out, [results]; mad.wide.u32 out, j, {0}, out;
    {2}
    ret;
}}
)",
                       sectionBytes, 3 * sectionBytes, text);
}

std::vector<uint8_t> MatrixCase::inputBytes() const {
    Elements source(name);
    std::vector<uint8_t> bytes;
    for (uint32_t block = 0; block < blocks; block++) {
        // A case with one block is about where the elements go, so they should all differ.
        const Values values =
            blocks == 1 ? Values::spread : static_cast<Values>(block % static_cast<unsigned>(Values::count));
        for (size_t section = 0; section < types.size(); section++) {
            const unsigned size = std::max(ptx::bytesOf(types[section]), 1U);
            for (uint32_t at = 0; at < sectionBytes; at += size) {
                const uint64_t element = source.next(types[section], values, section == 2, types[section % 2]);
                for (unsigned byte = 0; byte < size; byte++) bytes.push_back(static_cast<uint8_t>(element >> 8 * byte));
            }
        }
    }
    return bytes;
}

std::string MatrixCase::digest(const std::vector<uint8_t>& results) const {
    std::vector<uint64_t> words(results.size() / sizeof(uint64_t));
    std::memcpy(words.data(), results.data(), results.size());
    return InstructionCase{"", types[2], {}, 0}.summary(words);
}

} // namespace warpwise::testing
