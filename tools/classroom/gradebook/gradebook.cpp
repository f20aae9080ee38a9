#include "classroom/gradebook/gradebook.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr auto nowhere = std::string::npos;

struct GradeColumn {
    std::size_t place;
    std::string name; ///< Its title without the id and the points.
    std::string id;
    std::string pointsPossible;
};

/// "Lab 1 (5512)". The totals that Canvas computes have no id.
std::vector<GradeColumn> canvasColumns(const ClassTable& table) {
    std::vector<GradeColumn> columns;
    for (std::size_t place = *table.column("Section") + 1; place < table.header().size(); ++place) {
        const std::string title = trim(table.header()[place]);
        const std::size_t bracket = title.rfind('(');
        const std::string id = bracket == nowhere ? "" : title.substr(bracket + 1, title.size() - bracket - 2);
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

/// A worksheet has one. In any language it stands before the maximum, the last column with one number in every row.
std::vector<GradeColumn> moodleColumns(const ClassTable& table) {
    const CsvRow& first = table.rows[table.rowOfStudent.front()];
    for (std::size_t place = first.size() - 1; place > 2; --place) {
        const auto isSame = [&](std::size_t row) { return numberIn(table.rows[row][place]) == numberIn(first[place]); };
        const bool isMaximum = table.column("Grade")
                                   ? place == table.column("Maximum Grade")
                                   : numberIn(first[place]) && std::ranges::all_of(table.rowOfStudent, isSame);
        const std::size_t grade = table.column("Grade").value_or(place - 1);
        const auto holdsGrade = [&](std::size_t row) {
            return folded(table.rows[row][grade]).empty() || numberIn(table.rows[row][grade]);
        };
        if (isMaximum && std::ranges::all_of(table.rowOfStudent, holdsGrade)) {
            GradeColumn column{grade, table.header()[grade], "", ""};
            for (const std::size_t row : table.rowOfStudent) {
                if (trim(column.pointsPossible).empty()) column.pointsPossible = table.rows[row][place];
            }
            return {column};
        }
    }
    return {};
}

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

/// Undoes a spreadsheet's decimal commas, with no loss of digits.
void restoreDecimalPoints(ClassTable& table) {
    std::set<std::size_t> places;
    for (const GradeColumn& column : gradeColumns(table)) places.insert(column.place);
    if (table.platform == Platform::moodle) places.insert(*places.begin() + 1);
    if (table.platform == Platform::canvas) {
        for (std::size_t place = *table.column("Section") + 1; place < table.header().size(); ++place)
            places.insert(place);
    }
    for (std::size_t row = 1; row < table.rows.size(); ++row) {
        for (const std::size_t place : places) {
            if (place >= table.header().size()) continue;
            std::string& cell = table.rows[row][place];
            if (!contains(cell, ",") || !numberIn(cell)) continue;
            const std::size_t decimal = cell.find_last_of(".,");
            std::string whole = cell.substr(0, decimal);
            std::erase_if(whole, [](char c) { return c != '-' && (c < '0' || c > '9'); });
            cell = whole + "." + trim(cell.substr(decimal + 1));
        }
    }
}

} // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment)
    : table_(readClassTable(file)), assignmentPoints_(assignment.totalPoints()) {
    try {
        const GradeColumn chosen = chooseColumn(table_, column, assignment.name);
        column_ = chosen.place;
        pointsPossible_ = pointsPossibleOf(chosen);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
    restoreDecimalPoints(table_);
}

FilledGradebook Gradebook::filledWith(Platform download, const std::vector<StudentTotal>& totals) const {
    std::vector<Identity> students;
    students.reserve(totals.size());
    for (const StudentTotal& total : totals) students.push_back(total.student);
    const Matching matching = roster().match(download, students);
    const std::string& fileName = roster().fileName;

    FilledGradebook filled;
    const double scale = pointsPossible_ && assignmentPoints_ > 0 ? *pointsPossible_ / assignmentPoints_ : 1;
    if (!pointsPossible_) {
        filled.notices.push_back({"", fmt::format("{} gives no points possible, so the marks are out of {}.", fileName,
                                                  cellFor(assignmentPoints_))});
    } else if (cellFor(*pointsPossible_) != cellFor(assignmentPoints_)) {
        filled.notices.push_back({"", fmt::format("Marks out of {} were scaled to the {} points possible in {}.",
                                                  cellFor(assignmentPoints_), cellFor(*pointsPossible_), fileName)});
    }
    filled.notices.insert(filled.notices.end(), matching.notices.begin(), matching.notices.end());

    // Canvas takes a blank for a change, and an old mark could undo a newer one. Moodle checks for both itself.
    std::set<std::size_t> leftOut;
    if (platform() != Platform::moodle) leftOut.insert(table_.rowOfStudent.begin(), table_.rowOfStudent.end());
    std::vector<CsvRow> rows = table_.rows;
    const std::optional<std::size_t> canChange = table_.column("Grade can be changed");
    for (std::size_t i = 0; i < totals.size(); ++i) {
        if (!matching.rows[i]) continue;
        const std::size_t row = table_.rowOfStudent[*matching.rows[i]];
        std::string& cell = rows[row][column_];
        const auto note = [&](const std::string& text) { filled.notices.push_back({students[i].label, text}); };
        if (folded(cell) == "ex" || folded(cell) == "excused" || folded(cell) == "exempt") {
            leftOut.erase(row);
            note("Is excused in " + fileName + ", and stays so.");
        } else if (!totals[i].total) {
            note("Is not graded, so their mark in " + fileName + " stays as it is.");
        } else if (canChange && folded(rows[row][*canChange]) == "no") {
            note("Has a grade that " + fileName + " says cannot be changed, so none was entered.");
        } else {
            const std::string mark = cellFor(*totals[i].total * scale);
            if (numberIn(cell) && numberIn(cell) != numberIn(mark)) {
                note(fmt::format("Had {} in {}, and now has {}.", trim(cell), fileName, mark));
            }
            if (platform() == Platform::moodle && pointsPossible_ && numberIn(mark) > pointsPossible_) {
                note("Has " + mark + ", which is above the maximum, so Moodle will skip it.");
            }
            cell = mark;
            leftOut.erase(row);
            ++filled.marksEntered;
        }
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!leftOut.contains(row)) filled.csv += csvLine(rows[row]);
    }
    return filled;
}

} // namespace warpwise
