#include "base/source_text.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <system_error>

namespace warpwise {
namespace {

using namespace std::string_view_literals;

/// Nothing if the bytes are not in that encoding.
std::optional<std::string> toUtf8(std::string_view bytes, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (converter == reinterpret_cast<iconv_t>(-1)) {
        throw std::system_error(errno, std::generic_category(), "This machine cannot decode " + encoding);
    }
    std::string text(3 * bytes.size(), '\0');
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    std::size_t inLeft = bytes.size();
    std::size_t outLeft = text.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    text.resize(text.size() - outLeft);
    return inLeft == 0 ? std::optional(text) : std::nullopt;
}

/// Without a byte order mark, UTF-16 shows by its zero bytes: every source starts with an ASCII character.
const char* encodingOf(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
    if (bytes.starts_with('\0')) return "UTF-16BE";
    if (bytes.find('\0') == 1) return "UTF-16LE";
    return bytes.starts_with("\xEF\xBB\xBF") || toUtf8(bytes, "UTF-8") ? "UTF-8" : "CP1252";
}

} // namespace

std::string sourceText(std::string_view bytes) {
    // What cannot be decoded is left to the compiler, which takes any bytes in a comment.
    const std::string decoded = toUtf8(bytes, encodingOf(bytes)).value_or(std::string(bytes));
    std::string text;
    text.reserve(decoded.size());
    for (std::size_t i = decoded.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < decoded.size(); ++i) {
        // Converting a file's line ends twice leaves CR CR LF.
        if (decoded[i] != '\r') {
            text += decoded[i];
        } else if (decoded.compare(i, 2, "\r\n") != 0 && decoded.compare(i, 3, "\r\r\n") != 0) {
            text += '\n';
        }
    }
    return text;
}

std::string withoutComments(std::string text) {
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quote != 0) {
            if (text[i] == quote || text[i] == '\n') quote = 0;
            if (text[i] == '\\') ++i;
        } else if (text[i] == '"' || text[i] == '\'') {
            quote = text[i];
        } else if (text[i] == '/' && (text[i + 1] == '/' || text[i + 1] == '*')) {
            const std::string_view closer = text[i + 1] == '/' ? "\n" : "*/";
            const std::size_t end = std::min(text.find(closer, i + 2), text.size() - closer.size()) + closer.size();
            std::replace_if(text.begin() + i, text.begin() + end, [](char c) { return c != '\n'; }, ' ');
            i = end - 1;
        }
    }
    return text;
}

} // namespace warpwise
