#include "classroom/assignment/rubric_sheet.h"

#include <algorithm>

#include <fmt/format.h>

#include <set>
#include <span>
#include "base/safe_files.h"
#include "classroom/gradebook/spreadsheet.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

struct RubricColumn {
    std::string exercise;
    RubricItem item;
    std::size_t place = 0;

    std::string title() const { return fmt::format("{} {} (of {:g})", exercise, item.name, item.points); }
};

std::vector<RubricColumn> rubricColumnsOf(const Assignment& assignment) {
    std::vector<RubricColumn> columns;
    for (const AssignedExercise& exercise : assignment.exercises) {
        for (const RubricItem& item : exercise.rubric) columns.push_back({exercise.unit.number(), item});
    }
    return columns;
}

/// The points in brackets do not count, so that they may change.
std::size_t placeOfTitle(const CsvRow& header, const std::string& title) {
    const auto words = [](const std::string& cell) { return folded(cell.substr(0, asciiLower(cell).rfind("(of"))); };
    return std::ranges::find(header, words(title), words) - header.begin();
}

class RubricReader {
public:
    RubricReader(const fs::path& file, const CsvRow& header, std::vector<RubricColumn> columns)
        : file_(file),
          columns_(std::move(columns)),
          student_(placeOfTitle(header, "student")),
          comment_(placeOfTitle(header, "comment")) {
        for (RubricColumn& column : columns_) {
            column.place = placeOfTitle(header, column.title());
            if (column.place == header.size()) refuse("has no column \"" + column.title() + "\"");
        }
    }

    std::vector<Override> marksIn(std::span<const CsvRow> rows) const {
        std::vector<Override> marks;
        std::set<std::string> marked;
        for (const CsvRow& row : rows) {
            std::string student = trim(replaceAll(row[student_], "\u00A0", " "));
            if (student.starts_with('\'')) student.erase(0, 1); // It keeps a spreadsheet from running the name.
            const std::size_t before = marks.size();
            for (const RubricColumn& column : columns_) {
                if (trim(row[column.place]).empty()) continue;
                marks.push_back({.student = student, .exercise = column.exercise, .file = file_.filename()});
                marks.back().rubric[column.item.name] = markIn(row, column, student);
            }
            if (comment_ < row.size() && !trim(row[comment_]).empty())
                marks.push_back({.student = student, .comment = trim(row[comment_]), .file = file_.filename()});
            if (marks.size() > before && student.empty()) refuse("has a row with marks but no student");
            if (marks.size() > before && !marked.insert(student).second) refuse("has two rows for " + student);
        }
        return marks;
    }

private:
    [[noreturn]] void refuse(const std::string& problem) const {
        throw std::runtime_error(file_.string() + " " + shortened(problem, 400) + ".");
    }

    double markIn(const CsvRow& row, const RubricColumn& column, const std::string& student) const {
        const std::optional<double> points = numberIn(trim(row[column.place]));
        if (points && *points >= 0 && *points <= column.item.points) return *points;
        refuse(fmt::format("has \"{}\" for {} under \"{}\", which takes a number from 0 to {:g}", row[column.place],
                           student, column.title(), column.item.points));
    }

    const fs::path& file_;
    std::vector<RubricColumn> columns_;
    std::size_t student_;
    std::size_t comment_;
};

} // namespace

fs::path rubricSheetOf(const Assignment& assignment) {
    return assignment.folder / (fs::exists(assignment.folder / "rubric.xlsx") ? "rubric.xlsx" : "rubric.csv");
}

std::vector<Override> loadRubricMarks(const Assignment& assignment) {
    const fs::path file = rubricSheetOf(assignment);
    const std::vector<RubricColumn> columns = rubricColumnsOf(assignment);
    if (columns.empty() || !fs::exists(file)) return {};
    for (const Sheet& sheet : sheetsIn(file)) {
        const auto header = std::ranges::find_if(
            sheet, [](const CsvRow& row) { return row.size() > 1 && placeOfTitle(row, "student") < row.size(); });
        if (header != sheet.end()) return RubricReader(file, *header, columns).marksIn({header + 1, sheet.end()});
    }
    throw std::runtime_error(file.string() + " has no column \"student\".");
}

void startRubricSheet(const Assignment& assignment, const std::vector<std::string>& students) {
    const std::vector<RubricColumn> columns = rubricColumnsOf(assignment);
    if (columns.empty() || fs::exists(rubricSheetOf(assignment))) return;
    CsvRow row = {"student"};
    for (const RubricColumn& column : columns) row.push_back(column.title());
    row.emplace_back("comment");
    std::string text = csvLine(row);
    std::ranges::fill(row, "");
    for (const std::string& student : students) {
        row[0] = student;
        text += csvLine(row);
    }
    replaceFile(rubricSheetOf(assignment), text);
}

} // namespace warpwise
