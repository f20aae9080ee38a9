#include "classroom/results/results.h"

#include <fmt/format.h>

#include "classroom/gradebook/spreadsheet.h"
#include "classroom/grading/digest.h"
#include "classroom/grading/marking.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

std::string gradesCsv(const Assignment& assignment, const ClassMarks& marks) {
    CsvRow header = {"student"};
    for (const AssignedExercise& exercise : assignment.exercises) header.push_back(exercise.unit.number());
    header.emplace_back("total");
    std::string csv = csvLine(header);
    for (const StudentMarks& student : marks.students) {
        CsvRow row = {student.student.label};
        for (const Mark& mark : student.marks) row.push_back(markOrNotGraded(mark.points));
        row.push_back(markOrNotGraded(student.total));
        csv += csvLine(row);
    }
    return csv;
}

std::string outOf(const std::optional<double>& points, double most) {
    return markOrNotGraded(points) + (points ? " of " + markText(most) : "");
}

std::string feedbackSection(const ClassPlan& plan, const AssignedExercise& exercise, const Mark& mark) {
    std::string text = "\n" + std::string(80, '=') + "\n";
    const std::optional<Record> record = mark.answer ? plan.recordFor(plan.keyOf(*mark.answer)) : std::nullopt;
    text += record ? record->findings : printable(exercise.unit.label()) + "\n";
    if (record && mark.earned) text += "\n" + creditTable(exercise, record->earned);
    if (!mark.answer && mark.earned)
        text += "\n" + paragraph("No file " + exercise.fileName + " was received from you.");
    if (!mark.points) text += "\n" + paragraph("This has not been graded yet. That is not a mark of 0.");

    if (mark.isOverridden) {
        text += "\n" + paragraph("Your instructor set this mark.");
    } else if (mark.points && mark.daysLate.least > 0) {
        text += "\n" + paragraph("This came " + latenessText(plan.assignment, mark.daysLate));
    }
    if (!mark.comment.empty()) text += "\n" + paragraph("From your instructor: " + mark.comment);
    return text + "\n  Mark: " + outOf(mark.points, exercise.points) + "\n";
}

void writeFeedback(const ClassPlan& plan, const StudentMarks& student, const fs::path& folder) {
    const Identity& who = student.student;
    std::string text = fmt::format("{}: feedback for {}\nTotal: {}\n", printable(plan.assignment.name),
                                   printable(who.name.empty() ? who.label : who.name),
                                   outOf(student.total, plan.assignment.totalPoints()));
    if (!student.member->group.empty())
        text += "This is the work of your group, " + printable(student.member->group) + ".\n";
    if (student.isTotalOverridden) text += "Your instructor set this total.\n";
    if (!student.comment.empty()) text += "\n" + paragraph("From your instructor: " + student.comment, 0);
    for (std::size_t i = 0; i < student.marks.size(); ++i) {
        text += feedbackSection(plan, plan.assignment.exercises[i], student.marks[i]);
    }
    writeFile(folder / (student.fileName + ".txt"), text);
}

void copyTo(const fs::path& target, const fs::path& file) {
    fs::create_directories(target.parent_path());
    writeFile(target, readFile(file));
}

void writeSources(const Assignment& assignment, const ClassMarks& marks, const fs::path& folder) {
    for (std::size_t i = 0; i < assignment.exercises.size(); ++i) {
        const AssignedExercise& exercise = assignment.exercises[i];
        const std::string number = exercise.unit.number();
        copyTo(folder / "base" / number / exercise.fileName, loadExercise(exercise.unit.exerciseFolder()).skeleton);
        for (const StudentMarks& student : marks.students) {
            if (student.marks[i].answer == nullptr) continue;
            const fs::path sent = student.marks[i].answer->file.parent_path();
            for (const fs::path& file : filesUnder(sent)) {
                copyTo(folder / number / student.sourcesName / file.lexically_relative(sent), file);
            }
        }
    }
}

FilledGradebook fillGradebook(const Gradebook& gradebook, const ClassMarks& marks, UploadHistory& history) {
    std::vector<StudentTotal> totals;
    for (const StudentMarks& student : marks.students) {
        const std::optional<std::size_t> row = student.member->gradebookRow;
        if (row && !marks.hasStrayOverride) totals.push_back({student.student.label, *row, student.total});
    }
    return gradebook.filledWith(totals, history);
}

std::string attentionText(const std::vector<Notice>& notices) {
    std::string text;
    for (const Notice& notice : notices) text += noticeText(notice) + "\n";
    return notices.empty() ? "Nothing needs your attention.\n" : text;
}

/// Each student's cells, by the titles of their columns.
std::map<std::string, std::map<std::string, std::string>> cellsOf(const std::string& csv) {
    const std::vector<CsvRow> rows = parseCsv(csv);
    std::map<std::string, std::map<std::string, std::string>> cells;
    for (std::size_t row = 1; row < rows.size(); ++row) {
        for (std::size_t i = 1; i < rows[row].size(); ++i) cells[rows[row][0]][rows[0][i]] = rows[row][i];
    }
    return cells;
}

std::vector<std::string> changesBetween(const std::string& oldCsv, const std::string& newCsv) {
    auto before = cellsOf(oldCsv);
    std::vector<std::string> changes;
    for (const auto& [student, cells] : cellsOf(newCsv)) {
        auto old = before.extract(student);
        std::vector<std::string> parts;
        if (old.empty()) parts.push_back("new, with a total of " + cells.at("total"));
        for (const auto& [column, cell] : cells) {
            if (old.empty() || old.mapped()[column] == cell) continue;
            const std::string& was = old.mapped()[column];
            parts.push_back(fmt::format("{} from {} to {}", column, was.empty() ? "nothing" : was, cell));
        }
        if (!parts.empty()) changes.push_back(printable(student + ": " + join(parts, ", ")));
    }
    for (const auto& [student, cells] : before) changes.push_back(printable(student) + ": no longer in the class");
    return changes;
}

} // namespace

Results writeResults(const ClassPlan& plan) {
    Results results;
    ClassMarks& marks = results.marks = marksOf(plan);
    const fs::path draft = plan.out.freshDraft();
    const fs::path lastGrades = plan.out.state() / "last-grades.csv";
    const fs::path historyFile = plan.out.state() / "uploads.json";
    UploadHistory history =
        fs::exists(historyFile)
            ? UploadHistory::load(historyFile)
            : UploadHistory::ofLastRun(plan.out.path() / "gradebook.csv", lastGrades, plan.assignment.totalPoints());
    if (plan.lists.gradebook) {
        const FilledGradebook filled = fillGradebook(*plan.lists.gradebook, marks, history);
        writeFile(draft / "gradebook.csv", filled.csv);
        marks.notices.insert(marks.notices.end(), filled.notices.begin(), filled.notices.end());
        results.gradebookMarks = filled.marksEntered;
    }
    const std::string grades = gradesCsv(plan.assignment, marks);
    writeFile(draft / "grades.csv", grades);
    writeFile(draft / "results.json", resultsJson(plan.assignment, marks));
    writeFile(draft / "overview.html", overviewPage(plan.assignment, marks));
    writeFile(draft / "attention.txt", attentionText(marks.notices));
    fs::create_directory(draft / "feedback");
    for (const StudentMarks& student : marks.students) writeFeedback(plan, student, draft / "feedback");
    writeSources(plan.assignment, marks, draft / "sources");

    results.isFirstRun = !fs::exists(lastGrades);
    if (!results.isFirstRun) results.changes = changesBetween(readFile(lastGrades), grades);
    replaceFile(historyFile, history.text());
    results.keptCopies = plan.out.publishDraft();
    replaceFile(lastGrades, grades);
    return results;
}

} // namespace warpwise
