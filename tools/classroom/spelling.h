// The many ways in which one name can be encoded and spelt.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

/// `encoding` is a name that ICU knows. What cannot be decoded becomes U+FFFD.
std::string decoded(std::string_view bytes, const char* encoding);

/// The bytes themselves if they are valid UTF-8, and otherwise decoded from `fallback`.
std::string asUtf8(std::string_view bytes, const char* fallback);

std::string asciiLower(std::string text);
bool isDigits(std::string_view text);

/// The runs of letters and digits in UTF-8 text, in lower case and without accents.
std::vector<std::string> foldedWords(std::string_view text);

/// Those words run together: "Núñez, José" gives "nunezjose".
std::string folded(std::string_view text);

/// UTF-8 text cut to about `most` bytes, with "..." for its middle.
std::string shortened(const std::string& text, std::size_t most);

/// The first twenty with commas between them, and then how many more there are.
std::string listed(const std::vector<std::string>& names);

} // namespace warpwise
