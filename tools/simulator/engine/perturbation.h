// Alters what a launch stored, so that the grader can see whether a program's results come from its kernels.
#pragma once

#include "simulator/checkers/footprint.h"
#include "simulator/engine/runtime.h"

namespace warpwise::engine {

// Made just before the launch starts.
class Perturbation {
public:
    explicit Perturbation(Runtime& runtime);

    void apply(const checkers::Footprint& footprint, const std::vector<uint8_t>& arguments) const;

private:
    // Whether cudaMemcpy could have done the same, from the arrays that the launch loaded or from its arguments.
    bool onlyCopied(const checkers::Footprint& footprint, const std::vector<uint8_t>& arguments) const;

    std::map<const machine::Region*, std::string> before_; // empty unless copies are spared
};

} // namespace warpwise::engine
