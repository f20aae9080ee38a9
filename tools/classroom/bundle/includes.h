// The files that a source really includes, as the preprocessor finds them.
#pragma once

#include <set>

#include "grader/installation.h"

namespace warpwise {

/// Directly or not, when the source lies in `folder` and is compiled with any one of the sets of flags. The system's
/// and the toolkit's headers are left out.
std::set<fs::path> includesOf(const Installation& installation, const fs::path& source, const fs::path& folder,
                              const std::vector<std::vector<std::string>>& flagSets);

} // namespace warpwise
