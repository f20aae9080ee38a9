// The forms of mma, wmma and wgmma, and of the instructions that move their fragments.
#include "machine/matrix_cases.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "machine/instruction_cases.h"

namespace warpwise::testing {
namespace {

using ptx::Type;
using Cases = std::vector<MatrixCase>;

// What an opcode says of its matrices.
struct Form {
    explicit Form(const std::string& opcode) {
        for (const std::string& part : split(opcode, '.')) {
            if (const auto type = ptx::typeNamed(part)) types.push_back(*type);
            if (part.size() < 2 || part[0] != 'm' || std::isdigit(part[1]) == 0) continue;
            m = std::stoi(part.substr(1));
            n = std::stoi(part.substr(part.find('n') + 1));
            k = std::stoi(part.substr(part.find('k') + 1));
        }
    }

    unsigned m = 0, n = 0, k = 0;
    std::vector<Type> types;
};

struct Registers {
    Registers(char letter, Type type, unsigned elements)
        : name((type == Type::f64 ? "f" : "") + std::string(1, letter)),
          bits(type == Type::f64 ? 64 : 32),
          count(elements * ptx::bitsOf(type) / bits) {}

    std::string list() const {
        std::vector<std::string> names(count);
        for (unsigned i = 0; i < count; i++) names[i] = name + std::to_string(i);
        return "{" + join(names, ", ") + "}";
    }
    // Each thread's registers lie one after another.
    std::string each(const char* pointer, const char* pattern) const {
        std::string text = fmt::format("mad.wide.u32 at, i, {}, {};\n", count * bits / 8, pointer);
        for (unsigned i = 0; i < count; i++) text += fmt::format(fmt::runtime(pattern), bits, name, i, i * bits / 8);
        return text;
    }
    std::string load(const char* pointer) const { return each(pointer, "ld.b{0} {1}{2}, [at+{3}];\n"); }
    std::string store() const { return each("out", "st.b{0} [at+{3}], {1}{2};\n"); }

    std::string name;
    unsigned bits;
    unsigned count;
};

void addProducts(Cases& cases, const std::string& pattern) {
    for (const std::string& opcode : expand("mma.sync.aligned." + pattern)) {
        const Form form(opcode);
        const unsigned lanes = form.k == 4 && form.types[1] == Type::f16 ? 8 : 32; // it does four products at once
        const Registers d('d', form.types[0], form.m * form.n / lanes), a('a', form.types[1], form.m * form.k / lanes),
            b('b', form.types[2], form.n * form.k / lanes), c('c', form.types[3], form.m * form.n / lanes);
        cases.push_back({opcode,
                         a.load("ain") + b.load("bin") + c.load("cin") +
                             fmt::format("{} {}, {}, {}, {};\n", opcode, d.list(), a.list(), b.list(), c.list()) +
                             d.store(),
                         {form.types[1], form.types[2], form.types[3]}});
    }
}

class Wmma {
public:
    Wmma(Cases& cases, const std::string& shape) : cases_(cases), shape_(shape), form_(shape) {}

    void addLoad(char matrix, const std::string& layout, const std::string& type) const {
        const Type held = *ptx::typeNamed(type);
        cases_.push_back({opcode(matrix, layout, type),
                          load(matrix, layout, type) + registers(matrix, type).store(),
                          {held, held, held},
                          4096,
                          32,
                          1});
    }

    void addProduct(const std::string& layouts, const std::string& factor, const std::string& c, const std::string& d,
                    const std::string& before = "", const std::string& after = "") const {
        const std::string types = factor == "f16" ? d + "." + c : fmt::format("{0}.{1}.{1}.{0}", d, factor);
        const std::string name = fmt::format("wmma.mma{}.sync.aligned.{}.{}{}.{}{}", factor == "b1" ? before : "",
                                             layouts, shape_, factor == "b1" ? "" : before, types, after);
        const std::string first = layouts.substr(0, 3);
        const std::string second = layouts.substr(4);
        const std::string text =
            load('a', first, factor) + load('b', second, factor) + load('c', first, c) +
            fmt::format("{} {}, {}, {}, {};\n{} [out], {}, {};", name, registers('d', d).list(),
                        registers('a', factor).list(), registers('b', factor).list(), registers('c', c).list(),
                        opcode('d', second, d), registers('d', d).list(), strideOf('d', second, d));
        const Type type = *ptx::typeNamed(factor);
        cases_.push_back({name, text, {type, type, *ptx::typeNamed(c)}, 2048, 32, layouts == "row.col" ? 8U : 1U});
    }

private:
    std::pair<unsigned, unsigned> sizeOf(char matrix) const {
        return {matrix == 'b' ? form_.k : form_.m, matrix == 'a' ? form_.k : form_.n};
    }
    Registers registers(char matrix, const std::string& type) const {
        const auto [rows, columns] = sizeOf(matrix);
        return {matrix, *ptx::typeNamed(type), matrix < 'c' && type == "f16" ? 16 : rows * columns / 32};
    }
    // With padding, in whole pieces of 16 bytes.
    unsigned strideOf(char matrix, const std::string& layout, const std::string& type) const {
        const unsigned piece = 128 / ptx::bitsOf(*ptx::typeNamed(type));
        return ((layout == "row" ? sizeOf(matrix).second : sizeOf(matrix).first) / piece + 2) * piece;
    }
    std::string opcode(char matrix, const std::string& layout, const std::string& type) const {
        return fmt::format("wmma.{}.{}.sync.aligned.{}.{}.{}", matrix == 'd' ? "store" : "load", matrix, layout, shape_,
                           type);
    }
    std::string load(char matrix, const std::string& layout, const std::string& type) const {
        return fmt::format("{} {}, [{}in], {};\n", opcode(matrix, layout, type), registers(matrix, type).list(), matrix,
                           strideOf(matrix, layout, type));
    }

    Cases& cases_;
    std::string shape_;
    Form form_;
};

void addWmma(Cases& cases) {
    // Each is a shape, the factors' type, and the sums'.
    for (const std::string pattern :
         {"{m16n16k16,m8n32k16,m32n8k16} {f16 f16,f16 f32,bf16 f32,s8 s32,u8 s32}",
          "{m16n16k8 tf32 f32,m8n8k4 f64 f64,m8n8k32 s4 s32,m8n8k32 u4 s32,m8n8k128 b1 s32}"}) {
        for (const std::string& form : expand(pattern)) {
            const std::vector<std::string> words = split(form, ' ');
            const Wmma wmma(cases, words[0]);
            const std::string &factor = words[1], &sum = words[2];
            const bool isNarrow = ptx::bitsOf(*ptx::typeNamed(factor)) < 8;
            for (const std::string layout : {"row", "col"}) {
                if (sum != "f16" && (!isNarrow || layout == "row")) wmma.addLoad('a', layout, factor);
                if (sum != "f16" && (!isNarrow || layout == "col")) wmma.addLoad('b', layout, factor);
                if (factor != "bf16" && factor[0] != 'u') wmma.addLoad('c', layout, sum);
            }
            for (const std::string& layouts : expand(isNarrow ? "row.col" : "{row,col}.{row,col}"))
                wmma.addProduct(layouts, factor, sum, sum, factor == "b1" ? ".xor.popc" : "");
            if (factor == "f16") wmma.addProduct("row.col", factor, sum, sum == "f16" ? "f32" : "f16");
            if (factor == "b1") wmma.addProduct("row.col", factor, sum, sum, ".and.popc");
            else if (sum == "s32") wmma.addProduct("row.col", factor, sum, sum, "", ".satfinite");
            for (const char* rounding : {".rz", ".rm", ".rp"}) {
                if (factor == "f64") wmma.addProduct("row.col", factor, sum, sum, rounding);
            }
        }
    }
}

// Puts the sections of A and B into shared memory, at s.
std::string staging(unsigned sectionBytes, unsigned threads) {
    return fmt::format(R"(.shared .align 1024 .b8 tiles[{0}]; mul.lo.u32 j, i, 16;
    more: cvt.u64.u32 at, j; add.u64 at, at, ain; ld.v4.b32 {{d0, d1, d2, d3}}, [at];
    mov.u32 s, tiles; add.u32 s, s, j; st.shared.v4.b32 [s], {{d0, d1, d2, d3}};
    add.u32 j, j, {1}; setp.lt.u32 p, j, {0}; @p bra more;
    fence.proxy.async; bar.sync 0; mov.u32 s, tiles;
)",
                       2 * sectionBytes, 16 * threads);
}

void addMoves(Cases& cases) {
    constexpr std::array words = {Type::b32, Type::b32, Type::b32};
    const std::string scattered = "mul.lo.u32 j, i, 13; rem.u32 j, j, 64; mad.lo.u32 j, j, 16, s;\n";
    for (const unsigned count : {1, 2, 4}) {
        const Registers c('c', Type::b32, count), all('c', Type::b32, 8);
        for (const std::string& form : expand(fmt::format(".sync.aligned.m8n8.x{}{{,.trans}}.shared.b16", count))) {
            const std::string start = staging(1024, 32) + scattered;
            cases.push_back({"ldmatrix" + form,
                             start + fmt::format("ldmatrix{} {}, [j];\n", form, c.list()) + c.store(), words, 1024, 32,
                             1});
            const std::string back = "bar.sync 0; mad.lo.u32 j, i, 32, s; ld.shared.v4.b32 {c0, c1, c2, c3}, [j];"
                                     "ld.shared.v4.b32 {c4, c5, c6, c7}, [j+16];\n";
            cases.push_back(
                {"stmatrix" + form,
                 start + c.load("cin") + fmt::format("stmatrix{} [j], {};\n", form, c.list()) + back + all.store(),
                 words, 1024, 32, 1});
        }
    }
    const Registers c('c', Type::b32, 1);
    const std::string move = "movmatrix.sync.aligned.m8n8.trans.b16";
    cases.push_back({move, c.load("cin") + move + " c0, c0;\n" + c.store(), words, 1024, 32, 1});
}

struct Operands {
    bool aIsInRegisters = false;
    uint64_t swizzle = 0; // as a descriptor has it
    bool isTransposed = false;
    uint64_t start = 0;
    uint64_t baseOffset = 0;
    std::string scales = "1, 1, 1";
};

void addWarpgroupProduct(Cases& cases, const std::string& suffix, const Operands& how, unsigned blocks) {
    const std::string opcode = "wgmma.mma_async.sync.aligned." + suffix;
    const Form form(opcode);
    const Registers c('c', form.types[0], form.n / 2), a('a', Type::b32, 4);
    const unsigned sectionBytes = blocks > 1 ? 2048 : std::max(16384U, c.count * 512);
    const uint64_t row = std::array{16, 128, 64, 32}[how.swizzle];
    const uint64_t leading = how.swizzle == 0 ? 128 : how.isTransposed ? 16 * row : 16;
    const uint64_t stride = how.swizzle == 0 ? 256 : 8 * row;
    const uint64_t fields = leading / 16 << 16 | stride / 16 << 32 | how.baseOffset << 49 | how.swizzle << 62;
    const unsigned staged = std::min(sectionBytes, 16384U);

    std::string tail = ptx::isFloat(form.types[0]) ? how.scales : how.scales.substr(0, 1);
    if (ptx::bitsOf(form.types[1]) == 16) {
        for (int matrix = how.aIsInRegisters ? 1 : 0; matrix < 2; matrix++) tail += how.isTransposed ? ", 1" : ", 0";
    }
    const std::string instruction =
        fmt::format("{} {}, {}, db, {}", opcode, c.list(), how.aIsInRegisters ? a.list() : "da", tail);
    const std::string text =
        staging(staged, 128) + a.load("ain") + c.load("cin") +
        fmt::format(
            "add.u32 s, s, {}; and.b32 s, s, 0x3ffff; shr.u32 s, s, 4; cvt.u64.u32 da, s; or.b64 da, da, {:#x};\n"
            "add.u64 db, da, {}; wgmma.fence.sync.aligned;\n{};\n"
            "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n",
            how.start, fields, staged / 16, instruction) +
        c.store();
    cases.push_back(
        {fmt::format("{} {}, {} ({:#x} + {})", opcode, how.aIsInRegisters ? "a" : "da", tail, fields, how.start),
         text,
         {form.types[1], form.types[2], form.types[0]},
         sectionBytes,
         128,
         blocks});
}

void addWgmma(Cases& cases) {
    for (const std::string pattern :
         {"m64n8{k16.f32.f16.f16,k16.f16.f16.f16,k16.f32.bf16.bf16,k8.f32.tf32.tf32,k256.s32.b1.b1.and.popc}",
          "m64n8k32.{f32,f16}.{e4m3,e5m2}.{e4m3,e5m2}", "m64n8k32{,.satfinite}.s32.{u8,s8}.{u8,s8}"}) {
        for (const std::string& suffix : expand(pattern)) {
            addWarpgroupProduct(cases, suffix, {}, 8);
            addWarpgroupProduct(cases, suffix, {.aIsInRegisters = true, .scales = "0, -1, 1"}, 2);
        }
    }
    for (const uint64_t swizzle : {0, 1, 2, 3}) {
        for (const std::string& suffix : expand("m64n{24k8.f32.tf32.tf32,48k32.s32.s8.s8,96k16.f16.f16.f16}"))
            addWarpgroupProduct(cases, suffix, {.swizzle = swizzle, .start = swizzle == 3 ? 256U : 32U}, 1);
        const std::string wide = "m64n128k16.f32.bf16.bf16";
        addWarpgroupProduct(cases, wide, {.swizzle = swizzle, .isTransposed = true, .scales = "1, 1, -1"}, 1);
        addWarpgroupProduct(cases, wide, {.aIsInRegisters = true, .swizzle = swizzle, .isTransposed = true}, 1);
        for (const uint64_t baseOffset : {0, 3}) {
            addWarpgroupProduct(cases, "m64n16k16.f32.f16.f16",
                                {.swizzle = swizzle, .start = 384, .baseOffset = swizzle == 0 ? 0 : baseOffset}, 1);
            if (swizzle == 0) break;
        }
    }
    addWarpgroupProduct(cases, "m64n256k16.f32.f16.f16", {}, 1);
}

} // namespace

std::vector<MatrixCase> matrixCases() {
    Cases cases;
    for (const std::string pattern :
         {"m8n8k4.{row,col}.{row,col}.{f16.f16.f16.f16,f32.f16.f16.f16,f32.f16.f16.f32}",
          "m16n8k{8,16}.row.col.{f16.f16.f16.f16,f32.f16.f16.f32,f32.bf16.bf16.f32}",
          "m16n8k{4,8}.row.col.f32.tf32.tf32.f32", "m16n8k{16,32}.row.col.f32.{e4m3,e5m2}.{e4m3,e5m2}.f32",
          "m16n8k{16,32}.row.col.f16.{e4m3,e5m2}.e4m3.f16",
          "{m8n8k4,m16n8k4,m16n8k8,m16n8k16}.row.col{,.rz,.rm,.rp}.f64.f64.f64.f64",
          "{m8n8k16,m16n8k16,m16n8k32}.row.col{,.satfinite}.s32.{u8,s8}.{u8,s8}.s32",
          "{m8n8k32,m16n8k32,m16n8k64}.row.col{,.satfinite}.s32.{u4.s4,s4.s4,u4.u4}.s32",
          "{m8n8k128,m16n8k128,m16n8k256}.row.col.s32.b1.b1.s32.{xor,and}.popc"})
        addProducts(cases, pattern);
    addWmma(cases);
    addMoves(cases);
    addWgmma(cases);
    return cases;
}

} // namespace warpwise::testing
