#pragma once

#include <string>
#include <vector>

namespace warpwise {

/// For each label, a name that is safe on any file system and as a command's argument. No two differ only in the case
/// of their ASCII letters.
std::vector<std::string> fileNamesFor(const std::vector<std::string>& labels);

} // namespace warpwise
