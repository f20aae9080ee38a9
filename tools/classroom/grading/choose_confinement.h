// Finds out how this machine can confine a submission, by trying.
#pragma once

#include "base/sandbox/confinement.h"
#include "grader/installation.h"

namespace warpwise {

/// The first of `levels` under which a kernel compiles and runs, and none of `secrets`, which are files and folders,
/// can be read. Throws std::runtime_error, with each level's reason, if there is none.
Confinement chooseConfinement(const Installation& installation, const std::vector<Level>& levels,
                              const std::vector<fs::path>& secrets);

/// What SANDBOX= allows: the level that it names, or when it is empty, bubblewrap and then landlock.
std::vector<Level> levelsFor(const std::string& option);

} // namespace warpwise
