// An assignment's folder holds students' names and marks, the seed, and bundles of private exercises.
#pragma once

#include "base/text.h"

namespace warpwise {

/// Has git ignore all but the assignment itself. Since `git clean -x` deletes what git ignores, what nothing can
/// make again, such as the seed and the overrides, gets a second copy inside .git/.
void guardPrivateFiles(const fs::path& assignmentFolder);

} // namespace warpwise
