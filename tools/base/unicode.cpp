#include "base/unicode.h"

#include <clocale>
#include <cwchar>

namespace warpwise {
namespace {

struct Glyph {
    wchar_t code = 0;
    std::size_t bytes = 1;
    int columns = -1; ///< Negative if it cannot be printed.
};

Glyph firstGlyphOf(std::string_view text) {
    static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    auto* const previous = uselocale(utf8);
    Glyph glyph;
    std::mbstate_t state{};
    const std::size_t bytes = std::mbrtowc(&glyph.code, text.data(), text.size(), &state);
    if (bytes > 0 && bytes <= text.size()) glyph = {glyph.code, bytes, wcwidth(glyph.code)};
    uselocale(previous);
    return glyph;
}

/// The bidirectional overrides and isolates, with which a line can be made to read as another.
bool reordersText(wchar_t code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::size_t printableLength(std::string_view text) {
    const Glyph glyph = firstGlyphOf(text);
    return glyph.columns < 0 || reordersText(glyph.code) ? 0 : glyph.bytes;
}

std::size_t displayWidth(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const Glyph glyph = firstGlyphOf(text);
        width += glyph.columns < 0 ? glyph.bytes : static_cast<std::size_t>(glyph.columns);
        text.remove_prefix(glyph.bytes);
    }
    return width;
}

} // namespace warpwise
