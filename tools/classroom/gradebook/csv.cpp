#include "classroom/gradebook/csv.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr auto nowhere = std::string::npos;

bool looksLikeFormula(const std::string& cell) {
    const std::string text = trim(cell);
    if (text.empty() || text == "-" || (text[0] == '-' && numberIn(text))) return false;
    return contains("=+-@", text.substr(0, 1));
}

} // namespace

std::string csvLine(const CsvRow& cells) {
    std::vector<std::string> written;
    for (const std::string& cell : cells) {
        std::string text = replaceAll(asUtf8(cell, "CP1252"), "\r\n", "\n");
        std::ranges::replace_if(
            text, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7F; }, '?');
        if (looksLikeFormula(text)) text.insert(0, "'");
        // Semicolons and tabs too, or a spreadsheet that splits at them would find a formula behind one.
        const bool needsQuotes = text.find_first_of(",;\t\n\"") != nowhere;
        written.push_back(needsQuotes ? '"' + replaceAll(text, "\"", "\"\"") + '"' : text);
    }
    return join(written, ",") + "\n";
}

std::optional<double> numberIn(std::string_view cell) {
    std::string text = trim(cell);
    for (const char* space : {"\u00A0", "\u202F", " ", "'"}) text = replaceAll(text, space, "");
    if (const std::size_t last = text.find_last_of(",."); last != nowhere) {
        const char decimal = text[last];
        const char grouping = decimal == ',' ? '.' : ',';
        for (std::size_t at = text.find(grouping); at != nowhere; at = text.find(grouping, at)) {
            if (text.find_first_of(",.", at + 1) != at + 4) return std::nullopt;
            text.erase(at, 1);
        }
        std::ranges::replace(text, decimal, '.');
    }
    if (text.find_first_not_of("-+.0123456789E") != nowhere) return std::nullopt;
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string cellFor(double number) {
    std::string text = fmt::format("{:.2f}", number);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text == "-0" ? "0" : text;
}

} // namespace warpwise
