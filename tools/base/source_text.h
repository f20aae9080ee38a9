// The text of a source file, however an editor saved it.
#pragma once

#include <string>
#include <string_view>

namespace warpwise {

/// UTF-8 with LF line ends and no byte order mark, from UTF-8, UTF-16, UTF-32 or Windows-1252. A binary file keeps
/// its zero bytes.
std::string sourceText(std::string_view bytes);

/// With spaces in place of comments, so that everything else stays where it was.
std::string withoutComments(std::string text);

} // namespace warpwise
