// Other people's text in HTML and XML.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace warpwise {

/// Fills in a template of inja's, which are like Jinja's. A string in the data may hold any bytes, and stays text in an
/// element or a quoted attribute. Line feeds stay, a tab becomes spaces, and what XML forbids or a terminal obeys is
/// spelt out as \x00 and the like.
std::string renderMarkup(std::string_view pattern, nlohmann::json data);

/// The bytes that a string takes once it is filled in.
std::size_t sizeInMarkup(std::string_view text);

} // namespace warpwise
