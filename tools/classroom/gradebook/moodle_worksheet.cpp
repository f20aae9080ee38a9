#include "classroom/gradebook/moodle_worksheet.h"

#include <algorithm>
#include <regex>
#include <set>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// "Participant 123" as its word and its number.
std::pair<std::string, std::string> wordAndNumber(const std::string& cell) {
    const std::string text = folded(cell);
    const std::size_t cut = text.find_last_not_of("0123456789") + 1;
    return {text.substr(0, cut), text.substr(cut)};
}

std::optional<std::size_t> titled(const Sheet& rows, const std::set<std::string>& titles) {
    const auto found = std::ranges::find_if(rows[0], [&](const auto& title) { return titles.contains(folded(title)); });
    return found == rows[0].end() ? std::nullopt : std::optional<std::size_t>(found - rows[0].begin());
}

std::set<std::string> valuesIn(const Sheet& rows, std::size_t column) {
    std::set<std::string> values;
    for (std::size_t row = 1; row < rows.size(); ++row) values.insert(trim(rows[row][column]));
    values.erase("");
    return values;
}

bool holdsDate(const std::string& cell) {
    static const std::regex yearAndTime(R"(\b\d{4}\b.*\d[:.h]\d\d)");
    return cell.size() < 200 && std::regex_search(cell, yearAndTime);
}

/// Moodle writes a dash where there is no date.
std::vector<std::size_t> dateColumns(const Sheet& rows, std::size_t from, std::size_t to) {
    const auto isDate = [](const std::string& cell) {
        return folded(cell).empty() || (holdsDate(cell) && !contains(cell, ": "));
    };
    std::vector<std::size_t> columns;
    for (std::size_t column = from; column < to; ++column) {
        const std::set<std::string> values = valuesIn(rows, column);
        if (!values.empty() && std::ranges::all_of(values, isDate)) columns.push_back(column);
    }
    return columns;
}

/// The grade stands before the maximum, which is the last column with one number in every row.
void findGrade(const Sheet& rows, WorksheetColumns& columns) {
    const std::optional<std::size_t> english = titled(rows, {"grade"});
    for (std::size_t column = rows[0].size() - 1; column > 2 && !columns.grade; --column) {
        std::set<std::optional<double>> numbers;
        for (const std::string& cell : valuesIn(rows, column)) numbers.insert(numberIn(cell));
        const bool isMaximum =
            english ? column == titled(rows, {"maximumgrade"}) : numbers.size() == 1 && numbers.begin()->has_value();
        const std::size_t grade = english.value_or(column - 1);
        const auto isGrade = [](const std::string& cell) { return folded(cell).empty() || numberIn(cell); };
        if (!isMaximum || !std::ranges::all_of(valuesIn(rows, grade), isGrade)) continue;
        columns.grade = grade;
        columns.maximum = column;
    }
}

} // namespace

std::string participantIdIn(const std::string& cell) {
    return wordAndNumber(cell).second;
}

// In any language, a worksheet's first column is one word and a number, and two titles differ only in brackets:
// "Last modified (submission)" and "Last modified (grade)".
bool isMoodleWorksheet(const Sheet& rows, std::size_t header) {
    if (header + 1 >= rows.size() || rows[header].size() < 2) return false;
    const auto [word, number] = wordAndNumber(rows[header + 1][0]);
    if (word.empty() || number.empty()) return false;
    const auto [titleWord, titleNumber] = wordAndNumber(rows[header][0]);
    if (titleWord.empty() || !titleNumber.empty()) return false;
    if (word.starts_with("particip") || word.starts_with("teilnehm")) return true;
    std::set<std::string> beforeBrackets;
    return std::ranges::any_of(rows[header], [&](const std::string& title) {
        const std::size_t bracket = std::min(title.find('('), title.find("（"));
        return bracket != std::string::npos && !beforeBrackets.insert(title.substr(0, bracket)).second;
    });
}

WorksheetColumns worksheetColumns(const Sheet& rows) {
    WorksheetColumns columns;
    const bool isSecondStatus =
        titled(rows, {"status", "statut", "estado", "stato"}) == 1 || 2 * valuesIn(rows, 1).size() < rows.size() - 1;
    if (!isSecondStatus) columns.name = 1;
    findGrade(rows, columns);

    const std::size_t grade = columns.grade.value_or(1);
    const std::vector<std::size_t> after = dateColumns(rows, grade + 1, rows[0].size());
    columns.submitted = titled(rows, {"lastmodifiedsubmission"});
    columns.graded = titled(rows, {"lastmodifiedgrade"});
    if (!columns.submitted && !columns.graded && after.size() > 1) {
        columns.submitted = after[0];
        columns.graded = after[1];
    }

    // Three come together: when submissions open, when they are due, and when they close.
    const std::vector<std::size_t> before = dateColumns(rows, 2, grade);
    columns.due = titled(rows, {"duedate", "falligkeitsdatum", "abgabetermin", "datederemise", "fechadeentrega"});
    if (!columns.due && before.size() == 3) columns.due = before[1];
    columns.hasUnknownDates = !columns.due && !before.empty();
    return columns;
}

std::string extensionIn(const CsvRow& row, const WorksheetColumns& columns) {
    for (std::size_t column = 1; column < columns.grade.value_or(row.size()); ++column) {
        const std::size_t dash = row[column].find(" - ");
        if (dash == std::string::npos) continue;
        for (const std::string& part : split(replaceAll(row[column].substr(dash), " - ", "\n"), '\n')) {
            if (!holdsDate(part)) continue;
            const std::string text = replaceAll(part, "：", ": ");
            return trim(text.substr(contains(text, ": ") ? text.find(": ") + 1 : text.find_first_of("0123456789")));
        }
    }
    return "";
}

} // namespace warpwise
