#include "classroom/gradebook/csv.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t largestFile = 16 << 20;
constexpr std::size_t mostCells = 1'000'000;
constexpr auto nowhere = std::string::npos;

/// UTF-8, with LF for every line end.
std::string textOf(std::string_view bytes) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw std::runtime_error("This is a workbook or a zip. Save it as CSV.");
    }
    const std::size_t firstZero = bytes.substr(0, 2).find('\0');
    std::string text = bytes.starts_with("\xFF\xFE") || firstZero == 1   ? decoded(bytes, "UTF-16LE")
                       : bytes.starts_with("\xFE\xFF") || firstZero == 0 ? decoded(bytes, "UTF-16BE")
                       : bytes.starts_with("\xEF\xBB\xBF")               ? asUtf8(bytes.substr(3), "CP1252")
                                                                         : asUtf8(bytes, "CP1252");
    while (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != nowhere) throw std::runtime_error("This is not a text file. Save it as CSV.");
    if (text.ends_with('\x1A')) text.pop_back();
    text = replaceAll(std::move(text), "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

bool isBlank(const std::string& cell) {
    return trim(cell).empty();
}

/// Reads from after an opening quote to after the closing one.
std::string quotedCell(std::string_view text, std::size_t& at) {
    const std::size_t start = at;
    for (at = text.find('"', at); at != nowhere; at = text.find('"', at + 2)) {
        if (text.substr(at, 2) != "\"\"")
            return replaceAll(std::string(text.substr(start, at++ - start)), "\"\"", "\"");
    }
    const long line = std::count(text.begin(), text.begin() + start, '\n') + 1;
    throw std::runtime_error(fmt::format("The quotation mark in line {} is never closed.", line));
}

/// The first `most` rows that are not blank.
std::vector<CsvRow> rowsOf(std::string_view text, char separator, std::size_t most) {
    const std::string ends{separator, '\n'};
    std::vector<CsvRow> rows;
    CsvRow row;
    std::size_t cells = 0;
    for (std::size_t at = 0; at <= text.size() && rows.size() < most; ++at) {
        std::string& cell = row.emplace_back();
        if (const std::size_t first = text.find_first_not_of(' ', at); first != nowhere && text[first] == '"') {
            at = first + 1;
            cell = quotedCell(text, at);
        }
        const std::size_t end = std::min(text.find_first_of(ends, at), text.size());
        cell += text.substr(at, end - at);
        at = end;
        if (cells + row.size() > mostCells) throw std::runtime_error("It has more than a million cells.");
        if (at < text.size() && text[at] == separator) continue;
        if (!std::ranges::all_of(row, isBlank)) cells += rows.emplace_back(row).size();
        row.clear();
    }
    return rows;
}

/// The one that gives the most rows of equal length. A comma comes last, since names and numbers hold commas.
char separatorOf(const std::string& text) {
    // A single column of "Doe, Jane" is saved without quotes where the separator is a semicolon.
    const bool hasOnlyCommasOfNames = text.find(',') > text.find('\n') && !contains(replaceAll(text, ", ", ""), ",");
    char best = hasOnlyCommasOfNames ? ';' : ',';
    int bestCount = 0;
    for (const char separator : std::string_view(hasOnlyCommasOfNames ? "\t;" : "\t;,")) {
        std::map<std::size_t, int> rowsOfLength;
        try {
            for (const CsvRow& row : rowsOf(text, separator, 50)) {
                if (row.size() == 1 || ++rowsOfLength[row.size()] <= bestCount) continue;
                bestCount = rowsOfLength[row.size()];
                best = separator;
            }
        } catch (const std::runtime_error&) {
            if (bestCount == 0) best = separator; // If no other does better, the real reading reports it.
        }
    }
    return best;
}

bool looksLikeFormula(const std::string& cell) {
    const std::string text = trim(cell);
    if (text.empty() || text == "-" || (text[0] == '-' && numberIn(text))) return false;
    return contains("=+-@", text.substr(0, 1));
}

} // namespace

std::vector<CsvRow> parseCsv(std::string_view bytes) {
    std::string text = textOf(bytes);
    const std::string firstLine = replaceAll(text.substr(0, text.find('\n')), "\"", "");
    const bool namesSeparator = firstLine.size() > 4 && asciiLower(firstLine.substr(0, 4)) == "sep=";
    if (namesSeparator) text.erase(0, text.find('\n'));
    std::vector<CsvRow> rows = rowsOf(text, namesSeparator ? firstLine[4] : separatorOf(text), mostCells);

    std::size_t width = 0;
    for (const CsvRow& row : rows) {
        width = std::max<std::size_t>(width, row.rend() - std::find_if_not(row.rbegin(), row.rend(), isBlank));
    }
    if (width * rows.size() > mostCells) throw std::runtime_error("It has more than a million cells.");
    for (CsvRow& row : rows) row.resize(width);
    return rows;
}

std::vector<CsvRow> readCsv(const fs::path& file) {
    try {
        std::error_code error;
        if (!fs::is_regular_file(file, error)) throw std::runtime_error("There is no such file.");
        if (fs::file_size(file) > largestFile) throw std::runtime_error("It is larger than 16 MiB.");
        return parseCsv(readFile(file));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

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
    if (text.find_first_not_of("-.0123456789") != nowhere) return std::nullopt;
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
