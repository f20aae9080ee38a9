// A known-wrong answer is kept as a patch to its exercise's solution, in solutions/UNIT/wrong/NAME.patch.
#pragma once

#include "grader/installation.h"

namespace warpwise {

/// The source file that `file` stands for. A patch is applied to the solution in the folder above it, and the result is
/// written to wrong/UNIT/NAME.cu in the build folder. Any other file stands for itself. Throws if a patch does not
/// apply.
fs::path sourceFileOf(const Installation& installation, const fs::path& file);

} // namespace warpwise
