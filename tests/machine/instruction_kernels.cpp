#include <bit>
#include <cmath>
#include <random>

#include <fmt/format.h>

#include "machine/instruction_cases.h"
#include "simulator/isa/float_formats.h"

namespace warpwise::testing {
namespace {

using machine::lowBits;
using ptx::Type;

std::vector<uint64_t> floatEdges(Type type) {
    const unsigned bits = ptx::bitsOf(type);
    const uint64_t sign = uint64_t{1} << (bits - 1);
    const uint64_t smallestNormal = uint64_t{1} << isa::formatOf(type).fractionBits;
    const uint64_t infinity = sign - smallestNormal;
    std::vector<uint64_t> edges = {0,
                                   sign,
                                   1,
                                   sign + 1,
                                   smallestNormal - 1,
                                   smallestNormal,
                                   infinity - 1,
                                   infinity,
                                   sign + infinity,
                                   infinity + smallestNormal / 2,
                                   sign + infinity + 5};
    for (const double value :
         {1.0, -1.0, 0.5, 1.5, -2.5, 0.1, 255.5, 65519.0, 0x1p31, -0x1p31, 0x1p32, 0x1p63, -0x1p64}) {
        edges.push_back(isa::encode(type, value));
    }
    return edges;
}

std::vector<uint64_t> integerEdges(unsigned bits) {
    const uint64_t top = uint64_t{1} << (bits - 1);
    std::vector<uint64_t> edges = {
        0,      1,      2,        3,         7,       127, 128,     255,        256,        0x7fff,
        0x8000, 0xffff, 0x800000, 0x1000001, top - 1, top, top + 1, 0x80000000, 0xffffffff, 0x20000000000001};
    for (const int small : {-1, -2, -128, -32769}) edges.push_back(static_cast<uint64_t>(small));
    return edges;
}

class Inputs {
public:
    explicit Inputs(const std::string& seed) {
        std::seed_seq sequence(seed.begin(), seed.end());
        random_.seed(sequence);
    }

    // `edge` counts through the edge values, and past them gives random ones.
    uint64_t next(const std::string& kind, size_t edge) {
        if (kind == "count")
            return edge < 24 ? std::array{0, 1, 7, 8, 15, 16, 31, 32, 33, 63, 64, 255}[edge / 2] : random_() % 70;
        if (kind == "lane") return random_() % 32;
        if (kind == "mild") return std::bit_cast<uint32_t>(static_cast<float>(random_() % 3000 + 1) / 1000);
        const Type type = ptx::typeNamed(kind).value_or(Type::b32);
        if (type == Type::pred) return random_() % 2;
        if (ptx::isPair(type)) {
            const std::string half = kind.substr(0, kind.find('x'));
            const uint64_t low = next(half, edge);
            return low | next(half, random_() % 48) << 16;
        }
        const unsigned bits = ptx::bitsOf(type);
        const std::vector<uint64_t> edges = ptx::isFloat(type) ? floatEdges(type) : integerEdges(bits);
        if (edge < edges.size()) return edges[edge] & lowBits(bits);
        const uint64_t anything = random_();
        if (random_() % 2 == 0) return anything & lowBits(bits);
        if (!ptx::isFloat(type)) return (anything >> random_() % 64) & lowBits(bits);
        const auto exponent = static_cast<int>(random_() % 16) - 66;
        return isa::encode(type, std::ldexp(static_cast<double>(static_cast<int64_t>(anything)), exponent));
    }

    size_t anyEdge() { return random_() % 48; }

private:
    std::mt19937_64 random_;
};

} // namespace

std::string InstructionCase::kernel(const std::string& name) const {
    std::string body = fmt::format(R"(.visible .entry {}(.param .u64 inputs, .param .u64 results) {{
    .reg .b16 a16, b16, c16, e16, d16; .reg .b32 a32, b32, c32, e32, d32, i; .reg .b64 a64, b64, c64, e64, d64, from, to;
    .reg .pred ap, bp, cp, ep, dp;
    mov.u32 i, %tid.x;
    ld.param.u64 from, [inputs]; mad.wide.u32 from, i, 32, from;
    ld.param.u64 to, [results]; mad.wide.u32 to, i, 8, to;
)",
                                   name);
    for (size_t i = 0; i < inputs.size(); i++) {
        body += fmt::format("    ld.u64 {0}64, [from+{1}]; cvt.u32.u64 {0}32, {0}64; cvt.u16.u64 {0}16, {0}64; "
                            "setp.ne.u64 {0}p, {0}64, 0;\n",
                            "abce"[i], 8 * i);
    }
    const unsigned bits = ptx::bitsOf(result);
    const char* widen = bits == 1    ? "selp.b64 d64, 1, 0, dp;"
                        : bits <= 16 ? "cvt.u64.u16 d64, d16;"
                        : bits == 32 ? "cvt.u64.u32 d64, d32;"
                                     : "";
    return body + fmt::format("    {{ {}; }}\n    {}\n    st.u64 [to], d64;\n    ret;\n}}\n", text, widen);
}

std::vector<uint64_t> InstructionCase::inputValues() const {
    constexpr size_t edges = 24;
    Inputs source(text);
    std::vector<uint64_t> values(size_t{4} * threads());
    for (size_t thread = 0; thread < threads(); thread++) {
        const bool pairsEdges = thread < edges * edges;
        for (size_t i = 0; i < inputs.size(); i++) {
            const size_t edge = !pairsEdges ? edges
                                : i == 0    ? thread % edges
                                : i == 1    ? thread / edges
                                            : source.anyEdge();
            values[4 * thread + i] = source.next(inputs[i], edge);
        }
    }
    return values;
}

uint64_t InstructionCase::comparable(uint64_t bits) const {
    return result == Type::f64 && std::isnan(std::bit_cast<double>(bits)) ? ~uint64_t{0} : bits;
}

std::string InstructionCase::summary(const std::vector<uint64_t>& results) const {
    std::string all;
    uint64_t digest = 0;
    for (const uint64_t bits : results) {
        if (tolerance != 0) all += fmt::format("{}{:.9g}", all.empty() ? "" : " ", isa::decode(result, bits));
        digest = std::rotl(digest ^ comparable(bits), 23) * 0x9e3779b97f4a7c15 + 1;
    }
    return tolerance != 0 ? all : fmt::format("{:016x}", digest);
}

} // namespace warpwise::testing
