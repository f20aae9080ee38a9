#include "classroom/results/results.h"

#include <fmt/format.h>

#include "classroom/assignment/rubric_sheet.h"
#include "classroom/copies/flags.h"
#include "classroom/gradebook/spreadsheet.h"
#include "classroom/grading/digest.h"
#include "classroom/grading/marking.h"
#include "classroom/people/known_people.h"
#include "classroom/results/feedback.h"
#include "classroom/results/pages.h"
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

void copyTo(const fs::path& target, const fs::path& file) {
    fs::create_directories(target.parent_path());
    writeFile(target, readFile(file));
}

void writeSources(const Assignment& assignment, const ClassMarks& marks, const fs::path& folder) {
    for (std::size_t i = 0; i < assignment.exercises.size(); ++i) {
        const AssignedExercise& exercise = assignment.exercises[i];
        const std::string number = exercise.unit.number();
        const Exercise manifest = loadExercise(exercise.unit.exerciseFolder());
        for (const std::string& name : manifest.studentsFiles())
            copyTo(folder / "base" / number / name, manifest.skeleton.parent_path() / name);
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

/// These two lie in the assignment's folder, since they outlast any one folder of results.
void keepForLaterRuns(const ClassPlan& plan, const ClassMarks& marks) {
    std::vector<std::string> senders;
    std::vector<std::pair<Enrolled, SlipDays>> spent;
    for (const StudentMarks& student : marks.students) {
        const Member& member = *student.member;
        const std::string& name = member.group.empty() ? student.student.label : member.group;
        if (member.handin != nullptr && std::ranges::count(senders, name) == 0) senders.push_back(name);
        spent.emplace_back(personOf(member, plan.intake.platform), student.slipDaysSpent);
    }
    startRubricSheet(plan.assignment, senders);
    if (plan.assignment.late.slipDays > 0) saveSlipDays(plan.assignment, spent);
}

} // namespace

Results writeResults(const ClassPlan& plan) {
    Results results;
    ClassMarks& marks = results.marks = marksOf(plan);
    marks.flags = flagsFor(plan, marks);
    for (const Flag& flag : marks.flags) marks.notices.push_back(noticeOfFlag(flag, marks));
    if (plan.assignment.hasLeaderboard) giveAliases(marks, plan.secret);
    keepForLaterRuns(plan, marks);
    const fs::path draft = plan.out.freshDraft();
    if (const std::vector<ZipMember> pack = feedbackForUpload(plan, marks); !pack.empty())
        writeZip(draft / "feedback.zip", pack);
    if (plan.assignment.hasLeaderboard) writeFile(draft / "leaderboard.html", leaderboardPage(plan.assignment, marks));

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
    fs::create_directory(draft / "students");
    for (const StudentMarks& student : marks.students) {
        writeFile(draft / "feedback" / (student.fileName + ".txt"), feedbackFor(plan, student));
        writeFile(draft / "students" / (student.fileName + ".html"), studentPage(plan, marks, student));
    }
    writeSources(plan.assignment, marks, draft / "sources");

    results.isFirstRun = !fs::exists(lastGrades);
    if (!results.isFirstRun) results.changes = changesBetween(readFile(lastGrades), grades);
    replaceFile(historyFile, history.text());
    results.keptCopies = plan.out.publishDraft();
    replaceFile(lastGrades, grades);
    return results;
}

} // namespace warpwise
