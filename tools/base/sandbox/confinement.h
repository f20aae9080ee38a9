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
    bool changesUser = false; ///< Only root can.
    std::filesystem::path jail{};
    std::filesystem::path bubblewrap{};
    /// The tools and their headers. Programs see them too: the simulator tells the toolkit's lines from the student's
    /// by the files that lie beside them.
    std::vector<std::filesystem::path> readable{};
    std::string searchPath{};
    std::string libraryPath{};
};

/// Empty if there is no such program on PATH.
std::filesystem::path findProgram(const std::string& name);

/// Where it is, or where set-up would put it.
std::filesystem::path findBubblewrap(const std::filesystem::path& checkout);

/// The version of Landlock that the kernel offers; 0 for none.
int landlockVersion();

} // namespace warpwise
