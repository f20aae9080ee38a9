// Draws the few elements around the first wrong one, with the inputs that led to them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "trial/comparison.h"

namespace trial::detail {

std::vector<std::string> pictureOf(const Comparison& comparison,
                                   const std::vector<std::shared_ptr<Storage>>& arguments);

/// The first few values of each input, a line each.
std::vector<std::string> pictureOfInputs(const std::vector<std::shared_ptr<Storage>>& arguments);

} // namespace trial::detail
