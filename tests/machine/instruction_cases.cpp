// The forms of the instructions that work on one value in each lane.
#include "machine/instruction_cases.h"

#include <fmt/format.h>

namespace warpwise::testing {
namespace {

using ptx::Type;
using Words = std::vector<std::string>;

Type typeOf(const std::string& kind) {
    return ptx::typeNamed(kind).value_or(kind == "mild" ? Type::f32 : Type::b32);
}

std::string registerFor(char letter, const std::string& kind) {
    const unsigned bits = ptx::bitsOf(typeOf(kind));
    return letter + (bits == 1 ? "p" : std::to_string(std::max(bits, 16U)));
}

class Catalogue {
public:
    // `kinds` has the result, then the inputs. "T" is the opcode's last type, "U" the one before, "W" twice T.
    void add(const std::string& pattern, const Words& kinds, double tolerance = 0) {
        for (const std::string& opcode : expand(pattern)) {
            const size_t last = opcode.rfind('.');
            const size_t before = opcode.rfind('.', last - 1);
            Words resolved = kinds;
            std::string text = opcode;
            for (size_t i = 0; i < kinds.size(); i++) {
                if (kinds[i] == "T") resolved[i] = opcode.substr(last + 1);
                if (kinds[i] == "U") resolved[i] = opcode.substr(before + 1, last - before - 1);
                if (kinds[i] == "W") resolved[i] = opcode.ends_with("16") ? "b32" : "b64";
                text += (i == 0 ? " " : ", ") + registerFor("dabce"[i], resolved[i]);
            }
            cases.push_back({text, typeOf(resolved[0]), {resolved.begin() + 1, resolved.end()}, tolerance});
        }
    }

    void addText(const std::string& pattern, Type result, const Words& inputs) {
        for (std::string text : expand(pattern)) {
            for (char& c : text) c = c == '<' ? '{' : c == '>' ? '}' : c; // PTX's own braces
            cases.push_back({text, result, inputs, 0});
        }
    }

    std::vector<InstructionCase> cases;
};

void addIntegers(Catalogue& c) {
    c.add("{add,sub,mul.lo,mul.hi,min,max}.{u,s}{16,32,64}", {"T", "T", "T"});
    c.add("{div,rem}.{u,s}{16,32,64}", {"T", "T", "T"});
    c.add("{add,sub}.sat.s32", {"T", "T", "T"});
    c.add("mad.{lo,hi}.{u,s}{16,32,64}", {"T", "T", "T", "T"});
    c.add("{mad,mad24}.hi.sat.s32", {"T", "T", "T", "T"});
    c.add("mul.wide.{u,s}{16,32}", {"W", "T", "T"});
    c.add("mad.wide.{u,s}{16,32}", {"W", "T", "T", "W"});
    c.add("mul24.{lo,hi}.{u,s}32", {"T", "T", "T"});
    c.add("mad24.{lo,hi}.{u,s}32", {"T", "T", "T", "T"});
    c.add("sad.{u,s}{16,32,64}", {"T", "T", "T", "T"});
    c.add("{abs,neg}.s{16,32,64}", {"T", "T"});
    c.add("{dp4a,dp2a.lo,dp2a.hi}.{u,s}32.{u,s}32", {"b32", "b32", "b32", "b32"});
    c.add("v{add,sub,absdiff,min,max,avrg}{2,4}.{u32.u32.u32,s32.s32.s32}{,.sat,.add}", {"b32", "b32", "b32", "b32"});
    c.add("v{absdiff,min,max}.{u32.u32.u32,s32.s32.s32}.add", {"b32", "b32", "b32", "b32"});
    c.add("v{shl,shr}.u32.u32.u32.{clamp,wrap}.add", {"b32", "b32", "count", "b32"});
    c.addText("vadd.{u32.u32.u32,s32.s32.s32}.add d32, a32.{b0,b3}, b32.h1, c32", Type::b32, {"b32", "b32", "b32"});
    for (const std::string n : {"32", "64"}) {
        const Words four(4, "b" + n);
        const auto sized = [&](std::string text) {
            for (size_t at = 0; (at = text.find('#')) != std::string::npos;) text.replace(at, 1, n);
            return text;
        };
        c.addText(sized("add.cc.u# d#, a#, b#; addc.cc.u# c#, c#, e#; addc.u# d#, d#, c#"), typeOf(four[0]), four);
        c.addText(sized("sub.cc.u# d#, a#, b#; subc.cc.u# c#, c#, e#; subc.u# d#, d#, c#"), typeOf(four[0]), four);
        c.addText(sized("sub.cc.u# d#, a#, b#; addc.cc.u# c#, c#, e#; subc.u# d#, d#, c#"), typeOf(four[0]), four);
        c.addText(sized("mad.lo.cc.{u,s}# d#, a#, b#, c#; madc.hi.cc.u# e#, a#, b#, e#; madc.lo.u# d#, a#, e#, d#"),
                  typeOf(four[0]), four);
    }
}

void addBits(Catalogue& c) {
    c.add("{and,or,xor}.{pred,b16,b32,b64}", {"T", "T", "T"});
    c.add("not.{pred,b16,b32,b64}", {"T", "T"});
    c.add("cnot.b{16,32,64}", {"T", "T"});
    c.add("{shl.b,shr.b,shr.u,shr.s}{16,32,64}", {"T", "T", "count"});
    c.add("shf.{l,r}.{wrap,clamp}.b32", {"T", "T", "T", "count"});
    c.add("{popc,clz}.b{32,64}", {"b32", "T"});
    c.add("bfind{,.shiftamt}.{u,s}{32,64}", {"b32", "T"});
    c.add("brev.b{32,64}", {"T", "T"});
    c.add("bfe.{u,s}{32,64}", {"T", "T", "count", "count"});
    c.add("bfi.b{32,64}", {"T", "T", "T", "count", "count"});
    c.add("szext.{wrap,clamp}.{u,s}32", {"T", "T", "count"});
    c.add("bmsk.{wrap,clamp}.b32", {"T", "count", "count"});
    c.add("prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", {"b32", "b32", "b32", "b32"});
    c.add("selp.{b16,b32,b64,f32,f64}", {"T", "T", "T", "pred"});
    c.add("slct.{b32,b64}.{s32,f32}", {"U", "U", "U", "T"});
    c.addText("lop3.b32 d32, a32, b32, c32, {0x1a,0x96,0xe8}", Type::b32, {"b32", "b32", "b32"});
    c.addText("sub.s32 c32, c32, 16; fns.b32 d32, a32, b32, c32", Type::b32, {"b32", "lane", "lane"});
    c.addText("mov.b32 d32, <a16, b16>", Type::b32, {"b16", "b16"});
    c.addText("mov.b64 d64, <a16, b16, c16, e16>", Type::b64, {"b16", "b16", "b16", "b16"});
    c.addText("mov.b64 <b32, c32>, a64; sub.u32 d32, b32, c32", Type::b32, {"b64"});
}

void addFloats(Catalogue& c) {
    c.add("{add,sub,mul}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.f32", {"T", "T", "T"});
    c.add("{add,sub,mul,div}.{rn,rz,rm,rp}.f64", {"T", "T", "T"});
    c.add("div.{rn,rz,rm,rp}{,.ftz}.f32", {"T", "T", "T"});
    c.add("fma.{rn,rz,rm,rp}{.f32,.ftz.f32,.sat.f32,.f64}", {"T", "T", "T", "T"});
    c.add("{sqrt,rcp}.{rn,rz,rm,rp}{.f32,.ftz.f32,.f64}", {"T", "T"});
    c.add("{min,max}{.f32,.ftz.f32,.f64}", {"T", "T", "T"});
    c.add("{abs,neg}{.f32,.ftz.f32,.f64,.f16,.f16x2}", {"T", "T"});
    c.add("copysign.f{32,64}", {"T", "T", "T"});
    c.add("testp.{finite,infinite,number,notanumber,normal,subnormal}.f{32,64}", {"pred", "T"});
    c.add("{add,sub,mul}{,.ftz}{,.sat}.{f16,f16x2}", {"T", "T", "T"});
    c.add("fma.rn{,.ftz}{,.sat}.{f16,f16x2}", {"T", "T", "T", "T"});
    c.add("{rcp,sqrt,rsqrt,lg2,ex2}.approx{,.ftz}.f32", {"T", "T"}, 1e-6);
    c.add("{rcp,sqrt,rsqrt,lg2,ex2,sin,cos}.approx.f32", {"T", "mild"}, 2e-6);
    c.add("tanh.approx.f32", {"T", "mild"}, 1e-3);
    c.add("div.{approx,full}.f32", {"T", "mild", "mild"}, 1e-6);
    c.add("{rcp.approx.ftz,rsqrt.approx,rsqrt.approx.ftz}.f64", {"T", "T"}, 2e-6);
    c.add("{ex2,tanh}.approx.f16", {"T", "T"}, 2e-3);
}

void addComparisons(Catalogue& c) {
    const std::string ordered = "eq,ne,lt,le,gt,ge";
    const std::string all = "{" + ordered + ",equ,neu,ltu,leu,gtu,geu,num,nan}";
    c.add("setp.{" + ordered + "}.{u,s}{16,32,64}", {"pred", "T", "T"});
    c.add("setp.{lo,ls,hi,hs}.u32", {"pred", "T", "T"});
    c.add("setp." + all + "{.f16,.f32,.ftz.f32,.f64}", {"pred", "T", "T"});
    c.add("setp.lt.{and,or,xor}.s32", {"pred", "T", "T", "pred"});
    c.add("set.{lt,neu}.{u32.f32,f32.f32,s32.f64,f16.f16,u16.f16,u32.f16,f16x2.f16x2,u32.f16x2}", {"U", "T", "T"});
    c.addText("setp.lt.and.s32 ep|dp, a32, b32, !cp", Type::pred, {"s32", "s32", "pred"});
    c.addText("setp.lt.f16x2 {ep|dp,dp|ep}, a32, b32", Type::pred, {"f16x2", "f16x2"});
}

void addConversions(Catalogue& c) {
    const std::string integer = "{u,s}{8,16,32,64}";
    c.add("cvt." + integer + "." + integer, {"U", "T"});
    c.add("cvt.sat.{u8,s8,u16,s16}.{u32,s32,s64}", {"U", "T"});
    c.add("cvt.sat.{u32.s32,s32.u32,u32.u64,s32.s64,u64.s64,s64.u64}", {"U", "T"});
    c.add("cvt.{rn,rz,rm,rp}.f{16,32,64}." + integer, {"U", "T"});
    c.add("cvt.{rni,rzi,rmi,rpi}." + integer + ".f{16,32,64}", {"U", "T"});
    c.add("cvt.{rmi,rpi}.ftz.{s32,f32}.f32", {"U", "T"});
    c.add("cvt.{rni,rzi,rmi,rpi}.{f16.f16,f32.f32,f64.f64}", {"U", "T"});
    c.add("cvt.{rn,rz,rm,rp}.{f16.f32,f16.f64,f32.f64,ftz.f32.f64}", {"U", "T"});
    c.add("cvt.{f32.f16,f64.f16,f64.f32,ftz.f64.f32,sat.f32.f32,ftz.f32.f32,sat.f64.f64}", {"U", "T"});
    c.add("cvt.pack.sat.{u16,s16}.s32", {"b32", "s32", "s32"});
    c.add("cvt.pack.sat.{u8,s8}.s32.b32", {"b32", "s32", "s32", "b32"});
}

void addWarpOperations(Catalogue& c) {
    c.addText("shfl.sync.{up,down,bfly,idx}.b32 d32|dp, a32, b32, {0,31,0x101f,0x1000,0x181f,0x1c03}, -1; @dp xor.b32 "
              "d32, d32, 1",
              Type::b32, {"b32", "count"});
    c.addText("setp.lt.u32 ap, a32, 60; vote.sync.{all,any,uni}.pred dp, {ap,!ap}, -1", Type::pred, {"count"});
    c.addText("vote.sync.ballot.b32 d32, ap, -1", Type::b32, {"pred"});
    c.addText("match.any.sync.b32 d32, a32, -1", Type::b32, {"count"});
    c.addText("match.any.sync.b64 d32, a64, -1", Type::b32, {"b64"});
    c.addText("shr.u32 a32, a32, 6; match.all.sync.b32 d32|dp, a32, -1; @dp xor.b32 d32, d32, 1", Type::b32, {"count"});
    c.addText("redux.sync.{add.u32,add.s32,min.u32,min.s32,max.u32,max.s32,and.b32,or.b32,xor.b32} d32, a32, -1",
              Type::b32, {"s32"});
    c.addText("elect.sync d32|dp, -1; @dp add.u32 d32, d32, 100", Type::b32, {"b32"});
    c.addText("bar.red.popc.u32 d32, 0, ap", Type::b32, {"pred"});
    c.addText("bar.red.{and,or}.pred dp, 0, ap", Type::pred, {"pred"});
}

// Each thread has a place of its own in global memory, and another in shared memory.
void addAtomics(Catalogue& c) {
    for (const std::string& operation :
         expand("{add.u32,add.u64,add.f32,add.f64,add.noftz.f16,add.noftz.f16x2,add.noftz.bf16,add.noftz.bf16x2,inc."
                "u32,dec.u32,"
                "min.s32,max.u32,min.u64,max.s64,and.b32,or.b64,xor.b32,exch.b64,cas.b16,cas.b32,cas.b64}")) {
        const std::string kind = operation.substr(operation.rfind('.') + 1);
        const unsigned bits = ptx::bitsOf(typeOf(kind));
        const std::string third = operation.starts_with("cas") ? fmt::format(", c{}", bits) : "";
        const std::string steps =
            fmt::format("st.b{0} [at], a{0}; atom.{1} e{0}, [at], b{0}{2}; ld.b{0} d{0}, [at]", bits, operation, third);
        c.cases.push_back({".reg .b64 at; mov.b64 at, to; " + steps, typeOf(kind), {kind, kind, kind}, 0});
        // Through a generic pointer into shared memory, Hopper's result for a pair of halves is not their sum.
        if (ptx::isPair(typeOf(kind))) continue;
        c.cases.push_back(
            {".reg .b64 at; .shared .b64 places[1024]; cvta.shared.u64 at, places; mad.wide.u32 at, i, 8, at; " + steps,
             typeOf(kind),
             {kind, kind, kind},
             0});
    }
    for (const std::string kind : {"f32", "f16x2", "bf16x2"}) {
        const std::string operation = kind == "f32" ? "add" : "{add,min,max}.noftz";
        c.addText(fmt::format(
                      "st.v2.b32 [to], <a32, c32>; atom.global.{}.v2.{} <a32, c32>, [to], <b32, e32>; ld.b64 d64, [to]",
                      operation, kind),
                  Type::b64, Words(4, kind));
    }
}

void addNarrowTypes(Catalogue& c) {
    c.add("{add,sub,mul}.{bf16,bf16x2}", {"T", "T", "T"});
    c.add("fma.rn{.bf16,.bf16x2,.relu.bf16,.relu.bf16x2,.relu.f16,.ftz.relu.f16x2}", {"T", "T", "T", "T"});
    c.add("{abs,neg}.{bf16,bf16x2}", {"T", "T"});
    c.add("{min,max}{,.NaN}{,.xorsign.abs}.{f16,f16x2,ftz.f16,bf16,bf16x2}", {"T", "T", "T"});
    c.add("{min,max}{.NaN,.xorsign.abs,.NaN.xorsign.abs}.f32", {"T", "T", "T"});
    c.add("{ex2.approx.ftz,tanh.approx}.bf16", {"T", "T"}, 1e-2);
    c.add("setp.{eq,lt,geu,nan}.bf16", {"pred", "T", "T"});
    c.add("set.{lt,neu}.{bf16.f32,u16.bf16,u32.bf16,bf16x2.bf16x2,u32.bf16x2}", {"U", "T", "T"});
    c.add("cvt.{rn,rz,rm,rp}.{bf16.f32,bf16.f64,bf16.f16,f16.bf16,bf16.s32,bf16.u64,bf16.s16}", {"U", "T"});
    c.add("cvt.{rni,rzi,rmi,rpi}.{s32,u16,s64,bf16}.bf16", {"U", "T"});
    c.add("cvt.{f32,f64}.bf16", {"U", "T"});
    c.add("cvt.{rn,rz}{.relu,.satfinite,.relu.satfinite}.{f16,bf16}.f32", {"U", "T"});
    c.add("cvt.{rn,rz}{,.relu}{,.satfinite}.{f16x2,bf16x2}.f32", {"U", "T", "T"});
    c.add("cvt.{rna,rna.satfinite,rn,rz,rn.relu,rz.relu}.tf32.f32", {"U", "T"});
    c.add("cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f32", {"U", "T", "T"});
    c.add("cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f16x2", {"U", "T"});
    c.add("cvt.rn{,.relu}.f16x2.{e4m3x2,e5m2x2}", {"U", "b16"});
    c.add("cvt.pack.sat.{u4,s4}.s32.b32", {"b32", "s32", "s32", "b32"});
    c.add("{add,min,max}.{u16x2,s16x2}", {"T", "T", "T"});
    c.add("{min,max}.relu.{s16x2,s32}", {"T", "T", "T"});
}

} // namespace

Words expand(const std::string& pattern) {
    const size_t open = pattern.find('{');
    if (open == std::string::npos) return {pattern};
    const size_t close = pattern.find('}', open);
    Words all;
    for (size_t start = open + 1; start <= close;) {
        const size_t end = std::min(pattern.find(',', start), close);
        const Words more =
            expand(pattern.substr(0, open) + pattern.substr(start, end - start) + pattern.substr(close + 1));
        all.insert(all.end(), more.begin(), more.end());
        start = end + 1;
    }
    return all;
}

std::vector<InstructionCase> instructionCases() {
    Catalogue catalogue;
    for (const auto add : {addIntegers, addBits, addFloats, addComparisons, addConversions, addNarrowTypes,
                           addWarpOperations, addAtomics})
        add(catalogue);
    return catalogue.cases;
}

} // namespace warpwise::testing
