// Does the work of one nvcc command sooner than nvcc: the host's passes run beside the device's, and all but the
// preprocessor are skipped if they have had the same text before.
#pragma once

#include "grader/toolbox.h"

namespace warpwise {

/// The command must keep its files in `folder`, which is its own. Only the preprocessor may read others.
/// Nothing if the source has an error or anything is unexpected: nvcc itself must then be asked.
std::optional<Outcome> runPasses(const Toolbox& tools, const Arguments& nvccCommand, const fs::path& folder);

} // namespace warpwise
