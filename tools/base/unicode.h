// What the C library knows about the characters of UTF-8 text, whatever the user's locale.
#pragma once

#include <cstddef>
#include <string_view>

namespace warpwise {

/// The bytes of the character that starts the text. 0 if that is not UTF-8, cannot be printed, or reorders other text.
std::size_t printableLength(std::string_view text);

/// The columns that the text takes in a terminal. A byte that cannot be printed counts as one.
std::size_t displayWidth(std::string_view text);

} // namespace warpwise
