// The folder that a class's results go to. What `grade` remembers between runs lies in its .warpwise/.
#pragma once

#include <string>
#include <vector>

#include "base/safe_files.h"

namespace warpwise {

class OutFolder {
public:
    /// Writes nothing. Throws std::runtime_error if the folder holds anything but this assignment's results, or if
    /// writing there would touch one of `inputs`.
    OutFolder(const fs::path& path, std::string assignment, const std::vector<fs::path>& inputs);

    /// Makes the folder, and marks it as this assignment's.
    void claim() const;

    /// Lasts until the file is closed. Throws std::runtime_error at once if another run has it.
    [[nodiscard]] OpenFile lock() const;

    const fs::path& path() const { return path_; }
    fs::path state() const { return path_ / ".warpwise"; }

    /// An empty folder in which to write the next results.
    fs::path freshDraft() const;

    /// Puts the draft in place of the last results. What a person changed or added among those is kept: this returns
    /// where.
    std::vector<fs::path> publishDraft() const;

private:
    fs::path marker() const { return state() / "results-of"; }
    fs::path draft() const { return state() / "draft"; }
    void checkOwner() const;

    fs::path path_;
    std::string assignment_;
};

} // namespace warpwise
