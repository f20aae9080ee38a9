#include "classroom/choose_confinement.h"

#include <algorithm>
#include <stdexcept>

namespace warpwise {

Confinement chooseConfinement(const Installation& /*installation*/, const std::vector<Level>& levels,
                              const std::vector<fs::path>& /*secrets*/) {
    if (std::ranges::count(levels, Level::none) == 0) throw std::runtime_error("Submissions cannot be confined here.");
    return {};
}

std::vector<Level> levelsFor(const std::string& option) {
    if (option.empty()) return {Level::bubblewrap, Level::landlock};
    if (const std::optional<Level> level = levelNamed(option)) return {*level};
    throw std::runtime_error("SANDBOX=" + option + " makes no sense: it takes bubblewrap, landlock, user or none.");
}

} // namespace warpwise
