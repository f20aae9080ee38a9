// Recognises the shape of a wrong result, which often points straight at the mistake.
#pragma once

#include <optional>
#include <string>

#include "trial/comparison.h"

namespace trial::detail {

struct Pattern {
    std::string observation;
    std::string advice;
};

/// `block` is the shape of the blocks that ran, where that is known.
std::optional<Pattern> patternOf(const Comparison& comparison, std::optional<Dim> block);

} // namespace trial::detail
