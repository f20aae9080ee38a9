#include "classroom/gradebook/grade_column.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// "Lab 1 (5512)". The totals that Canvas computes have no id.
std::vector<GradeColumn> canvasColumns(const ClassTable& table) {
    std::vector<GradeColumn> columns;
    for (std::size_t place = *table.column("Section") + 1; place < table.header().size(); ++place) {
        const std::string title = trim(table.header()[place]);
        const std::size_t bracket = title.rfind('(');
        const std::string id =
            bracket == std::string::npos ? "" : title.substr(bracket + 1, title.size() - bracket - 2);
        GradeColumn column{place, isDigits(id) ? title.substr(0, bracket) : title, isDigits(id) ? id : "", ""};
        for (std::size_t row = 1; row < table.rowOfStudent.front(); ++row) {
            const std::string& cell = table.rows[row][place];
            if (numberIn(cell) || folded(table.rows[row][0]) == "pointspossible") column.pointsPossible = cell;
        }
        if (isDigits(id) || numberIn(column.pointsPossible)) columns.push_back(column);
    }
    return columns;
}

/// "Quiz 3 [Total Pts: 10 Score] |664617".
std::vector<GradeColumn> blackboardColumns(const ClassTable& table) {
    std::vector<GradeColumn> columns;
    for (std::size_t place = 0; place < table.header().size(); ++place) {
        const std::string& title = table.header()[place];
        if (!isBlackboardGradeTitle(title)) continue;
        const std::size_t bar = title.rfind('|');
        const std::size_t bracket = std::min(title.rfind('['), bar);
        const std::size_t start = std::min(title.find_first_of("0123456789", bracket), bar);
        columns.push_back({place, title.substr(0, bracket), trim(title.substr(bar + 1)),
                           title.substr(start, title.find_first_not_of("0123456789.,", start) - start)});
    }
    return columns;
}

std::vector<GradeColumn> moodleColumns(const ClassTable& table) {
    const WorksheetColumns& worksheet = table.worksheet;
    if (!worksheet.grade || !worksheet.maximum) return {};
    GradeColumn column{*worksheet.grade, table.header()[*worksheet.grade], "", ""};
    for (const std::size_t row : table.rowOfStudent) {
        if (trim(column.pointsPossible).empty()) column.pointsPossible = table.rows[row][*worksheet.maximum];
    }
    return {column};
}

} // namespace

std::vector<GradeColumn> gradeColumns(const ClassTable& table) {
    static const std::map<Platform, std::vector<GradeColumn> (*)(const ClassTable&)> finders = {
        {Platform::canvas, canvasColumns},
        {Platform::moodle, moodleColumns},
        {Platform::blackboard, blackboardColumns}};
    if (!finders.contains(table.platform)) {
        throw std::runtime_error("It is not a Canvas export, a Moodle grading worksheet or a Blackboard download. "
                                 "Export it again, and keep its first columns in their order.");
    }
    return finders.at(table.platform)(table);
}

GradeColumn chooseColumn(const ClassTable& table, const std::string& option, const std::string& assignmentName) {
    const std::vector<GradeColumn> columns = gradeColumns(table);
    if (columns.empty()) throw std::runtime_error("It has no column for a grade in points.");
    if (table.platform == Platform::moodle && option.empty()) return columns.front();

    const std::string wanted = option.empty() ? assignmentName : trim(option);
    std::vector<GradeColumn> exact;
    std::vector<GradeColumn> alike;
    std::string titles;
    for (const GradeColumn& column : columns) {
        const std::string title = trim(table.header()[column.place]);
        if (title == wanted || (!option.empty() && column.id == wanted)) exact.push_back(column);
        if (folded(column.name) == folded(wanted) || folded(title) == folded(wanted)) alike.push_back(column);
        titles += "\n  " + title;
    }
    const std::vector<GradeColumn>& found = exact.empty() ? alike : exact;
    if (found.size() == 1) return found.front();
    throw std::runtime_error(fmt::format("{} titled like \"{}\". Name one of these with COLUMN=\"...\":{}",
                                         found.empty() ? "No column is" : "Several columns are", wanted, titles));
}

std::optional<double> pointsPossibleOf(const GradeColumn& column) {
    const std::string cell = trim(column.pointsPossible);
    if (cell.empty()) return std::nullopt;
    const std::optional<double> points = numberIn(cell);
    const bool mayBeThousands = cell.size() > 4 && cell.find_first_of(".,") == cell.size() - 4;
    if (!points || *points < 0 || mayBeThousands) {
        throw std::runtime_error(fmt::format("The points possible for {} are \"{}\", which is unclear. Write a plain "
                                             "number, such as 1000 or 7.5.",
                                             trim(column.name), cell));
    }
    return *points > 0 ? points : std::nullopt;
}

} // namespace warpwise
