// One small kernel for each form of each instruction, and seeded inputs that favour the edges of each type.
#pragma once

#include <string>
#include <vector>

#include "simulator/ptx/types.h"

namespace warpwise::testing {

struct InstructionCase {
    // Its registers are d for the result and a, b, c, e for the inputs, each followed by 16, 32, 64 or p.
    std::string text;
    ptx::Type result = ptx::Type::none;
    // A Type's name, or "count" for a small number, or "mild" for a float that approximations handle well.
    std::vector<std::string> inputs;
    double tolerance = 0; // for an instruction that PTX allows to be approximate

    std::string kernel(const std::string& name) const;
    // Four for each thread.
    std::vector<uint64_t> inputValues() const;
    uint32_t threads() const { return tolerance == 0 ? 1024 : 32; }
    // A digest of the results, or for an approximate instruction the results themselves.
    std::string summary(const std::vector<uint64_t>& results) const;
    // PTX does not say which NaN a double operation gives.
    uint64_t comparable(uint64_t bits) const;
};

std::vector<InstructionCase> instructionCases();

// "add{,.sat}.s32" gives "add.s32" and "add.sat.s32".
std::vector<std::string> expand(const std::string& pattern);

} // namespace warpwise::testing
