// Keeps a process from the network, from other processes, and from every file but those named.
// docs/confinement.md says what each level promises.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpwise {

/// From the weakest to the strongest.
enum class Level { none, user, landlock, bubblewrap };

std::string nameOf(Level level);
std::optional<Level> levelNamed(const std::string& name);

struct Confinement {
    Level level = Level::none;
};

} // namespace warpwise
