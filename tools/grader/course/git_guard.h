// Guards private and irreplaceable files against git, which might publish them or clean them away.
#pragma once

#include <optional>

#include "base/text.h"

namespace warpwise {

/// Gives the folder a .gitignore that hides all but the patterns in `except`, so that it holds in any repository. One
/// that is there already stays as it is.
void hideFromGit(const fs::path& folder, const std::vector<std::string>& except = {});

/// Second copies of a folder's files, inside .git/, where `git clean` never looks. Outside a repository there are none,
/// and none are needed.
class GitBackup {
public:
    explicit GitBackup(const fs::path& folder);

    /// Takes a path from the folder, and returns the copy's. No copy is overwritten, and none is made twice. Throws
    /// std::system_error.
    std::optional<fs::path> keep(const fs::path& path) const;

    const std::optional<fs::path>& folder() const { return backup_; }

private:
    fs::path folder_;
    std::optional<fs::path> backup_;
};

} // namespace warpwise
