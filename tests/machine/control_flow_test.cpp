// The loader simplifies code and the warp reorders its lanes. Neither may change what a thread computes.
#include <random>

#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>

#include "machine/machine_fixture.h"

namespace warpwise::testing {
namespace {

using machine::Outcome;

constexpr unsigned registers = 6;

// Copies, arithmetic and branches in any direction, so loops overlap and have several ways in.
struct Statement {
    enum Kind : uint8_t { copy, constant, multiplyAdd, branch } kind;
    unsigned to, a, b;
};

std::vector<Statement> randomStatements(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Statement> statements(8 + random() % 24);
    for (Statement& statement : statements) {
        const auto kind = std::array{Statement::copy, Statement::copy, Statement::constant, Statement::multiplyAdd,
                                     Statement::branch}[random() % 5];
        const auto below = [&](size_t limit) { return static_cast<unsigned>(random() % limit); };
        statement = {kind, below(kind == Statement::branch ? statements.size() : registers), below(registers),
                     below(registers)};
    }
    return statements;
}

// `turns` bounds the branches that a thread may take, so that every loop ends.
uint32_t interpret(const std::vector<Statement>& statements, uint32_t thread) {
    std::array<uint32_t, registers> r{};
    for (unsigned i = 0; i < registers; i++) r[i] = thread * (i + 1) + i;
    unsigned turns = 0;
    for (size_t next = 0; next < statements.size();) {
        const auto [kind, to, a, b] = statements[next++];
        if (kind == Statement::copy) r[to] = r[a];
        if (kind == Statement::constant) r[to] = a;
        if (kind == Statement::multiplyAdd) r[to] = r[a] * 3 + r[b];
        if (kind == Statement::branch && ++turns < 20 && ((r[a] >> b) & 1) == 0) next = to;
    }
    uint32_t sum = 0;
    for (const uint32_t value : r) sum = sum * 31 + value;
    return sum;
}

std::string ptxOf(const std::vector<Statement>& statements) {
    std::string text = ".entry k(.param .u64 out) { .reg .b32 r<6>, t<99>, turns, sum; .reg .b64 at; .reg .pred p<99>, "
                       "q;\nmov.u32 turns, 0; mov.u32 sum, 0;\n";
    for (unsigned i = 0; i < registers; i++) text += fmt::format("mad.lo.u32 r{0}, %tid.x, {1}, {0};\n", i, i + 1);
    for (size_t line = 0; line < statements.size(); line++) {
        const auto [kind, to, a, b] = statements[line];
        static constexpr std::string_view forms[] = {
            "mov.u32 t{0}, r{2}; mov.u32 r{1}, t{0};", "mov.u32 r{1}, {2};",
            "mad.lo.u32 t{0}, r{2}, 3, r{3}; mov.u32 r{1}, t{0};",
            "add.u32 turns, turns, 1; setp.ge.u32 q, turns, 20; bfe.u32 t{0}, r{2}, {3}, 1; setp.ne.or.u32 q, t{0}, 0, "
            "q; not.pred p{0}, q; @p{0} bra L{1};"};
        text += fmt::format("L{}: {}\n", line, fmt::format(fmt::runtime(forms[kind]), line, to, a, b));
    }
    for (unsigned i = 0; i < registers; i++) text += fmt::format("mad.lo.u32 sum, sum, 31, r{};\n", i);
    return text + "ld.param.u64 at, [out]; mad.wide.u32 at, %tid.x, 4, at; st.u32 [at], sum; ret; }";
}

Outcome outcomeOf(const std::string& instructions) {
    MachineFixture bench(".entry k() { .reg .b32 r; .reg .pred p; setp.eq.u32 p, %tid.x, 99; " + instructions +
                         " ret; }");
    machine::LaunchOptions options;
    options.stepBudget = 1'000'000;
    return bench.launch("k", 1, 32, {}, options).outcome;
}

} // namespace

TEST_CASE("Each thread of a tangled kernel computes what it would alone") {
    constexpr uint32_t threads = 45;
    for (unsigned seed = 0; seed < 1500; seed++) {
        const std::vector<Statement> statements = randomStatements(seed);
        INFO(ptxOf(statements));
        std::vector<uint32_t> expected(threads);
        MachineFixture bench(ptxOf(statements));
        const machine::Region& out = bench.buffer(expected);
        for (uint32_t thread = 0; thread < threads; thread++) expected[thread] = interpret(statements, thread);
        REQUIRE(bench.launch("k", 1, threads, {&out}).findings.empty());
        REQUIRE(MachineFixture::contents<uint32_t>(out) == expected);
    }
}

TEST_CASE("What is not simulated is named, but only once a thread reaches it") {
    for (const std::string opcode : {"tcgen05.ld.b32", "add.novel.u32", "add.f32x2"}) {
        const Outcome reached = outcomeOf(opcode + " r, 1, 2;");
        CHECK(reached.kind == Outcome::Kind::unsupported);
        CHECK(reached.detail == opcode);
        CHECK(outcomeOf("@p " + opcode + " r, 1, 2;").kind == Outcome::Kind::finished);
    }
    CHECK(outcomeOf("mov.u32 r, %pm0;").detail == "%pm0");
}

TEST_CASE("An empty endless loop spends the budget") {
    CHECK(outcomeOf("again: bra again;").kind == Outcome::Kind::outOfSteps);
}

} // namespace warpwise::testing
