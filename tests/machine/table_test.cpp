// The table of instructions, and the IR that is made from it.
#include <catch2/catch_test_macros.hpp>

#include "machine/machine_fixture.h"
#include "simulator/isa/translate.h"

namespace warpwise::testing {

TEST_CASE("Every row of the table can be reached, and has what its kind needs") {
    for (const auto& [name, entry] : isa::table()) {
        INFO(name);
        CHECK((entry->lower != nullptr || entry->handlerFor != nullptr));
        CHECK(&isa::entryOf(entry->opcode) == entry);
        if (entry->lower != nullptr) CHECK(entry->opcode.leastArchitecture >= 10);
        if (entry->opcode.scalar == nullptr) continue;
        CHECK(entry->opcode.signature.size() >= 2);
        CHECK(entry->opcode.signature.size() <= 1 + ir::Inputs().size());
    }
}

TEST_CASE("The IR says what each instruction is") {
    machine::Device device(device::defaultProfile(), machine::AddressSpace());
    machine::Image image(device, wholeModule(R"(.entry k(.param .u64 p) { .reg .b64 a; .reg .f32 x, y;
        ld.param.u64 a, [p]; ld.acquire.cta.f32 x, [a+8]; fma.rz.f32 y, x, x, x; st.f32 [a], y; ret; })"),
                         isa::translate);
    std::map<std::string_view, ir::Instruction> byName;
    for (const ir::BasicBlock& block : isa::lower(image, image.module().functions.at(0)).blocks) {
        for (const ir::Instruction& instruction : block.instructions) byName[instruction.opcode->name] = instruction;
    }
    CHECK(byName.at("fma").mode == ir::Mode{.type = ptx::Type::f32, .rounding = ir::Rounding::towardZero});
    CHECK(byName.at("fma").in.size() == 3);
    CHECK(byName.at("fma").opcode->pipe == ir::Pipe::floating);
    CHECK(byName.at("ld").immediate == 8);
    CHECK(byName.at("ld").order.acquires);
    CHECK(byName.at("ld").order.scope == ir::Scope::block);
}

TEST_CASE("An instruction is unsupported on a GPU older than its least architecture") {
    device::Profile volta = *device::profileNamed("t4");
    volta.set(device::Attribute::minor, 0);
    const std::string kernel = ".entry k() { .reg .f32 x; tanh.approx.f32 x, 0f3F800000; ret; }";
    CHECK(MachineFixture(kernel).launch("k", 1, 1, {}).outcome.kind == machine::Outcome::Kind::finished);
    const machine::Outcome outcome = MachineFixture(kernel, volta).launch("k", 1, 1, {}).outcome;
    CHECK(outcome.kind == machine::Outcome::Kind::unsupported);
    CHECK(outcome.detail == "tanh.approx.f32");
}

} // namespace warpwise::testing
