// One small kernel for each form of each instruction that works on matrices, and seeded inputs for it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "simulator/ptx/types.h"

namespace warpwise::testing {

// Each block reads three sections of its own, for A, B and C, and fills a fourth. Their values run from small whole
// numbers in the first block to subnormals, infinities and NaNs in the last ones.
struct MatrixCase {
    std::string name;
    // Its registers ain, bin, cin and out point to the sections, and i is the thread.
    std::string text;
    std::array<ptx::Type, 3> types{};
    uint32_t sectionBytes = 2048;
    uint32_t threads = 32;
    uint32_t blocks = 16;

    std::string kernel() const;
    std::vector<uint8_t> inputBytes() const;
    size_t resultBytes() const { return size_t{blocks} * sectionBytes; }
    std::string digest(const std::vector<uint8_t>& results) const;
};

std::vector<MatrixCase> matrixCases();

} // namespace warpwise::testing
