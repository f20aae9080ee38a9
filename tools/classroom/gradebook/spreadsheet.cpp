#include "classroom/gradebook/spreadsheet.h"

#include <algorithm>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/process.h"
#include "base/scratch.h"
#include "base/source_text.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t largestFile = 16 * mebibyte;
constexpr std::size_t mostSheets = 20;

/// Set-up puts it beside the instructor's libraries.
fs::path csvtkProgram() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/classroom/csvtk";
}

/// The input goes through a file of our own, because csvtk reads a meaning into a file's name.
std::string csvtk(std::vector<std::string> arguments, std::string_view input) {
    const Scratch scratch;
    writeFile(scratch / "table", input);
    arguments.insert(arguments.begin(), csvtkProgram());
    arguments.insert(arguments.end(), {"--no-header-row", "--comment-char=", "--quiet", "table"});
    const Outcome outcome =
        runProcess({.arguments = arguments,
                    .environment = {{"CSVTK_T", std::nullopt}, {"CSVTK_H", std::nullopt}},
                    .folder = scratch.path(),
                    .limits = {.seconds = 30, .outputBytes = 2 * largestFile, .memoryBytes = gibibyte}});
    if (outcome.succeeded()) return outcome.out;
    if (outcome.exceeded != Exceeded::nothing) throw std::runtime_error("It has too many cells for a class's list.");
    const std::string reason = trim(outcome.err.substr(outcome.err.find(' ') + 1));
    throw std::runtime_error("It cannot be read (" + shortened(reason, 200) + "). Save it again as .xlsx or CSV.");
}

bool isBlank(const std::string& cell) {
    return trim(cell).empty();
}

Sheet withoutMargins(Sheet rows) {
    std::erase_if(rows, [](const CsvRow& row) { return std::ranges::all_of(row, isBlank); });
    std::ptrdiff_t left = PTRDIFF_MAX;
    std::ptrdiff_t right = 0;
    for (const CsvRow& row : rows) {
        left = std::min(left, std::ranges::find_if_not(row, isBlank) - row.begin());
        right = std::max(right, row.rend() - std::find_if_not(row.rbegin(), row.rend(), isBlank));
    }
    for (CsvRow& row : rows) {
        row.resize(right);
        row.erase(row.begin(), row.begin() + left);
    }
    return rows;
}

std::vector<Sheet> sheetsOfWorkbook(const std::string& bytes) {
    const std::size_t listed = linesOf(csvtk({"xlsx2csv", "--list-sheets"}, bytes)).size();
    if (listed < 2) throw std::runtime_error("This is a zip or a workbook, but not Excel's. Save it as .xlsx or CSV.");
    std::vector<Sheet> sheets;
    for (std::size_t index = 1; index < std::min(listed, mostSheets + 1); ++index) {
        sheets.push_back(parseCsv(csvtk({"xlsx2csv", "--sheet-index", std::to_string(index)}, bytes)));
    }
    return sheets;
}

/// To a CSV reader, a quote that follows a space is ordinary text. A doubled one is meant so.
std::string withoutSpaceBeforeQuotes(const std::string& text, char separator) {
    std::string tight;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        const bool opensCell = rest.starts_with(" \"") && !rest.starts_with(" \"\"") && tight.ends_with(separator);
        if (!opensCell) tight += text[at];
    }
    return tight;
}

std::vector<Sheet> sheetsOfText(const std::string& text) {
    if (std::ranges::count(text, '\0') > std::ranges::count(text, '\n')) {
        throw std::runtime_error("This is neither text nor an .xlsx workbook. Save it as one of those.");
    }
    const std::string firstLine = replaceAll(text.substr(0, text.find('\n')), "\"", "");
    const bool namesSeparator = firstLine.size() > 4 && asciiLower(firstLine.substr(0, 4)) == "sep=";
    std::vector<Sheet> sheets;
    for (const char separator : namesSeparator ? firstLine.substr(4, 1) : ",;\t") {
        sheets.push_back(parseCsv(withoutSpaceBeforeQuotes(text, separator) + "\n", separator));
    }
    return sheets;
}

} // namespace

Sheet parseCsv(const std::string& text, char separator) {
    std::string printable = text;
    std::erase_if(printable, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; });
    if (trim(printable).empty()) return {};
    const std::string even =
        csvtk({"fix", "--lazy-quotes", std::string("--delimiter=") + separator, "--out-delimiter=,"}, printable);
    Sheet rows;
    for (const nlohmann::json& cells : nlohmann::json::parse(csvtk({"csv2json", "--blanks", "--indent="}, even))) {
        CsvRow& row = rows.emplace_back();
        for (const nlohmann::json& cell : cells)
            row.push_back(cell.is_string() ? cell.get<std::string>() : cell.dump());
    }
    return withoutMargins(std::move(rows));
}

std::vector<Sheet> sheetsIn(const fs::path& file) {
    try {
        std::error_code error;
        if (!fs::is_regular_file(file, error)) throw std::runtime_error("There is no such file.");
        if (fs::file_size(file) > largestFile) throw std::runtime_error("It is larger than 16 MiB.");
        const std::string bytes = readFile(file);
        return bytes.starts_with("PK\x03\x04") ? sheetsOfWorkbook(bytes)
                                               : sheetsOfText(asUtf8(sourceText(bytes), "CP1252"));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

} // namespace warpwise
