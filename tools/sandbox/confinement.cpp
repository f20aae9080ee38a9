#include "sandbox/confinement.h"

#include <algorithm>
#include <array>

namespace warpwise {
namespace {

constexpr std::array<std::string_view, 4> levelNames = {"none", "user", "landlock", "bubblewrap"};

} // namespace

std::string nameOf(Level level) {
    return std::string(levelNames[static_cast<int>(level)]);
}

std::optional<Level> levelNamed(const std::string& name) {
    const auto* found = std::ranges::find(levelNames, name);
    return found == levelNames.end() ? std::nullopt : std::optional(static_cast<Level>(found - levelNames.begin()));
}

} // namespace warpwise
