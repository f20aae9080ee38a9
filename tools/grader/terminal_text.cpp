// Colour, and making other people's text safe to show.
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>

#include "base/unicode.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr std::size_t pageWidth = 110;

} // namespace

Style Style::of(int descriptor) {
    const char* refusal = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    Style style;
    style.hasColour_ = isatty(descriptor) != 0 && (refusal == nullptr || *refusal == '\0') &&
                       (terminal == nullptr || std::string_view(terminal) != "dumb");
    return style;
}

std::string Style::paint(const char* code, const std::string& text) const {
    return hasColour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

std::string Style::link(const std::string& text, const fs::path& file, int line) const {
    if (!hasColour_) return text;
    std::string address;
    for (const unsigned char c : fs::absolute(file).string()) {
        address += std::isalnum(c) != 0 || c == '/' || c == '.' ? std::string(1, static_cast<char>(c))
                                                                : fmt::format("%{:02X}", c);
    }
    return fmt::format("\x1b]8;;file://{}#{}\x1b\\{}\x1b]8;;\x1b\\", address, line, text);
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        if (length > 0) {
            safe += text.substr(0, length);
        } else {
            safe += text[0] == '\t' ? "    " : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

std::string paragraph(std::string_view text, std::size_t indent) {
    std::string page;
    for (const std::string& line : linesOf(text)) {
        std::string rest = printable(line);
        while (indent + rest.size() > pageWidth) {
            std::size_t space = rest.rfind(' ', pageWidth - indent);
            if (space == std::string::npos) space = rest.find(' ');
            if (space == std::string::npos) break;
            page += std::string(indent, ' ') + rest.substr(0, space) + "\n";
            rest.erase(0, space + 1);
        }
        page += std::string(indent, ' ') + rest + "\n";
    }
    return page;
}

} // namespace warpwise
