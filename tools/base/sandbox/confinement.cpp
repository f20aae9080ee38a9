#include "base/sandbox/confinement.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "base/system_calls.h"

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

std::filesystem::path findProgram(const std::string& name) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable == nullptr ? "" : variable);
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::filesystem::path program = std::filesystem::path(folder) / name;
        if (program.is_absolute() && access(program.c_str(), X_OK) == 0) return program;
    }
    return {};
}

std::filesystem::path findBubblewrap(const std::filesystem::path& checkout) {
    // The system's own comes first: on Ubuntu only that one can have been given leave to make namespaces.
    const std::filesystem::path installed = findProgram("bwrap");
    return installed.empty() ? checkout / ".deps/bubblewrap/bin/bwrap" : installed;
}

int landlockVersion() {
    constexpr unsigned askForVersion = 1;
    return std::max(0, static_cast<int>(syscall(system_call::landlockCreateRuleset, nullptr, 0, askForVersion)));
}

} // namespace warpwise
