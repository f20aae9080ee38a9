// The names that manifests and trials may use. Checking them keeps a typing error from passing as a count of zero.
#pragma once

#include <string_view>
#include <vector>

namespace warpwise {

bool isCount(std::string_view name);

/// Whether the count can be narrowed to one kernel.
bool isCountOfLaunches(std::string_view name);

constexpr std::string_view costPrefix = "cost.";

/// For one of exercise.toml's `method_uses`: pieces of optimised PTX, any of which shows it. None for any other name.
std::vector<std::string_view> ptxSignsOf(std::string_view feature);

} // namespace warpwise
