// Words as a shell quotes and splits them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

/// In quotes, if a shell would need them.
std::string asTyped(const std::string& word);

/// Splits at white space as a shell does, honouring quotes and backslashes, but expands nothing.
std::vector<std::string> shellWords(std::string_view text);

} // namespace warpwise
