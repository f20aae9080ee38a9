// Other people's text in HTML and XML.
#pragma once

#include <string>
#include <string_view>

namespace warpwise {

/// Any bytes, as the content of an element or a quoted attribute. Line feeds stay, a tab becomes spaces, and what XML
/// forbids or a terminal obeys is spelt out as \x00 and the like.
std::string escapedForMarkup(std::string_view text);

} // namespace warpwise
