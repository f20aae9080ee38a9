// System calls that kernel headers before 5.13 lack. Their numbers are the same on x86-64 and aarch64.
#pragma once

namespace warpwise::system_call {

constexpr long closeRange = 436;
constexpr long landlockCreateRuleset = 444;
constexpr long landlockAddRule = 445;
constexpr long landlockRestrictSelf = 446;

} // namespace warpwise::system_call
