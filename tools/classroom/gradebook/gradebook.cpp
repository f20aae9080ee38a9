#include "classroom/gradebook/gradebook.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// Canvas's import needs its columns up to Section, and Moodle's the time of the last grade, by which it skips a grade
/// that has changed since. Any other column would be written back, and could undo a change.
bool isNeeded(const ClassTable& table, std::size_t place) {
    if (table.platform == Platform::canvas) return place <= table.column("Section");
    return identifies(table.fields[place]) || place == table.worksheet.graded;
}

bool isExcused(const std::string& cell) {
    return std::set<std::string>{"ex", "excused", "exempt"}.contains(folded(cell));
}

/// Blackboard shows the state of ungraded work in the mark's place: "Needs Grading", or "Needs Grading(8.00)" if an
/// earlier attempt has a mark.
std::string markIn(const std::string& cell, Platform platform) {
    if (folded(cell).empty()) return "";
    if (platform != Platform::blackboard || numberIn(cell)) return trim(cell);
    if (const std::size_t bracket = cell.find('('); bracket != std::string::npos) {
        return cell.substr(bracket + 1, cell.find(')') - bracket - 1);
    }
    const bool isState = foldedWords(cell).size() > 1 && cell.find_first_of("0123456789") == std::string::npos;
    return isState ? "" : trim(cell);
}

} // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment)
    : table_(readClassTable(file)), assignmentPoints_(assignment.totalPoints()) {
    try {
        column_ = chooseColumn(table_, column, assignment.name);
        pointsPossible_ = pointsPossibleOf(column_);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

std::string Gradebook::lineOf(const CsvRow& row, const std::string& mark) const {
    CsvRow cells;
    for (std::size_t place = 0; place < row.size(); ++place) {
        if (place == column_.place || isNeeded(table_, place))
            cells.push_back(place == column_.place ? mark : trim(row[place]));
    }
    return csvLine(cells);
}

std::string Gradebook::top() const {
    std::string csv = lineOf(table_.header(), trim(table_.header()[column_.place]));
    if (table_.platform != Platform::canvas || !pointsPossible_) return csv;
    CsvRow points(table_.header().size());
    points[0] = "Points Possible";
    return csv + lineOf(points, fmt::format("{}", *pointsPossible_));
}

/// An upload cannot take a mark away, so one that went to the wrong person has to be cleared on the platform.
void Gradebook::noteLeftovers(const std::vector<StudentTotal>& totals, UploadHistory& history,
                              std::vector<Notice>& notices) const {
    for (std::size_t row = 0; row < table_.rowOfStudent.size(); ++row) {
        const Enrolled& student = table_.roster.rows[row];
        const std::string old = markIn(table_.rows[table_.rowOfStudent[row]][column_.place], table_.platform);
        const bool isOurs = std::ranges::count(history.marksOf(column_, student), numberIn(old)) > 0;
        if (!isOurs || std::ranges::count(totals, row, &StudentTotal::row) > 0) continue;
        notices.push_back({"", fmt::format("{} has {} from an earlier run, but now gets no mark. Clear it by hand.",
                                           student.shown(), old)});
    }
}

FilledGradebook Gradebook::filledWith(const std::vector<StudentTotal>& totals, UploadHistory& history) const {
    const std::string& fileName = table_.roster.fileName;
    FilledGradebook filled;
    const double scale = pointsPossible_ && assignmentPoints_ > 0 ? *pointsPossible_ / assignmentPoints_ : 1;
    if (!pointsPossible_) {
        filled.notices.push_back({"", fmt::format("{} gives no points possible, so the marks are out of {}.", fileName,
                                                  cellFor(assignmentPoints_))});
    } else if (cellFor(*pointsPossible_) != cellFor(assignmentPoints_)) {
        filled.notices.push_back({"", fmt::format("Marks out of {} were scaled to the {} points possible in {}.",
                                                  cellFor(assignmentPoints_), cellFor(*pointsPossible_), fileName)});
    }

    std::map<std::size_t, std::string> lines;
    const std::optional<std::size_t> canChange = table_.column("Grade can be changed");
    for (const StudentTotal& student : totals) {
        const CsvRow& row = table_.rows[table_.rowOfStudent[student.row]];
        const auto note = [&](const std::string& text) { filled.notices.push_back({student.label, text}); };
        const std::string old = markIn(row[column_.place], table_.platform);
        std::vector<double>& ours = history.marksOf(column_, table_.roster.rows[student.row]);
        // The platform has got this far, so an older mark of ours can come back only by hand.
        if (!old.empty()) ours.erase(ours.begin(), std::ranges::find(ours, numberIn(old)));
        const bool isByHand = !old.empty() && ours.empty();
        const std::string mark = cellFor(student.total.value_or(0) * scale);
        const bool changes = !old.empty() && numberIn(old) != numberIn(mark);

        if (isExcused(old)) {
            note("Is excused in " + fileName + ", and stays so.");
        } else if (!student.total) {
            note("Is not graded, so their mark in " + fileName + " stays as it is.");
        } else if (canChange && folded(row[*canChange]) == "no") {
            note("Has a grade that " + fileName + " says cannot be changed, so none was entered.");
        } else if (isByHand && changes) {
            note(fmt::format("Has {} in {}, which was entered by hand and stays. To upload {} instead, clear it there "
                             "and export again.",
                             old, fileName, mark));
        } else {
            if (changes) note(fmt::format("Had {} in {} from an earlier run, and now has {}.", old, fileName, mark));
            if (table_.platform == Platform::moodle && pointsPossible_ && numberIn(mark) > pointsPossible_) {
                note("Has " + mark + ", which is above the maximum, so Moodle will skip it.");
            }
            const double number = numberIn(mark).value_or(0);
            if (!isByHand && (ours.empty() || ours.back() != number)) ours.push_back(number);
            lines[student.row] = lineOf(row, mark);
        }
    }
    if (!totals.empty()) noteLeftovers(totals, history, filled.notices);
    filled.csv = top();
    for (const auto& [row, line] : lines) filled.csv += line;
    filled.marksEntered = static_cast<int>(lines.size());
    return filled;
}

} // namespace warpwise
