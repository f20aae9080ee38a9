// The text of a file that an instructor saved from an editor or a spreadsheet.
#pragma once

#include <string>

namespace warpwise {

/// UTF-8, with LF for every line end and without a byte order mark. It takes any Unicode encoding, and Windows-1252.
std::string savedText(std::string_view bytes);

} // namespace warpwise
