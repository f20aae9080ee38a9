#include "classroom/results/feedback.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "classroom/download/file_names.h"
#include "classroom/grading/marking.h"
#include "grader/source_set.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

const std::string rule = "\n" + std::string(80, '=') + "\n";

std::string outOf(const std::optional<double>& points, double most) {
    return markOrNotGraded(points) + (points ? " of " + markText(most) : "");
}

/// The same for all the members of a group.
std::string gradersPart(const ClassPlan& plan, const AssignedExercise& exercise, const Mark& mark) {
    const std::optional<Record> record =
        mark.exercise != nullptr ? plan.recordFor(plan.keyOf(*mark.answer)) : std::nullopt;
    std::string text = rule + (record ? record->findings : printable(exercise.unit.label()) + "\n");
    if (record && (mark.earned || (record->isGraded() && !exercise.rubric.empty())))
        text += "\n" + creditTable(exercise, record->earned);
    if (mark.answer == nullptr && mark.earned)
        text += "\n" + paragraph("No file " + exercise.fileName + " was received from you.");
    return text;
}

std::string personalPart(const ClassPlan& plan, const AssignedExercise& exercise, const Mark& mark) {
    std::string text;
    for (const auto& [name, points] : exercise.rubric) {
        if (mark.rubric.contains(name)) text += creditRow(mark.rubric.at(name), points, printable(name));
    }
    if (!mark.points) text += "\n" + paragraph("This has not been graded yet. That is not a mark of 0.");
    if (mark.isOverridden) {
        text += "\n" + paragraph("Your instructor set this mark.");
    } else if (mark.points && mark.daysLate.least > 0) {
        text += "\n" + paragraph("This came " + latenessText(plan.assignment, mark.daysLate));
    }
    if (!mark.comment.empty()) text += "\n" + paragraph("From your instructor: " + mark.comment);
    return text + "\n  Mark: " + outOf(mark.points, exercise.points) + "\n";
}

std::string lineOnSlipDays(const Assignment& assignment, const StudentMarks& student) {
    const SlipDays& left = student.slipDaysLeft;
    const SlipDays& spent = student.slipDaysSpent;
    if (assignment.late.slipDays == 0 || left.least != left.most || spent.least != spent.most) return "";
    return fmt::format(
        "Slip days: this took {}, and you have {} left. They are taken off before any late day counts.\n", spent.least,
        left.least - spent.least);
}

/// Every member reads it, so it has no member's own mark.
std::string feedbackForGroup(const ClassPlan& plan, const StudentMarks& member) {
    std::string text = fmt::format("{}: feedback for {}\nYour own mark is in the gradebook.\n",
                                   printable(plan.assignment.name), printable(member.member->group));
    for (std::size_t i = 0; i < member.marks.size(); ++i)
        text += gradersPart(plan, plan.assignment.exercises[i], member.marks[i]);
    return text;
}

/// Canvas shows it under the name of the file that was sent, so it must open as a file of that kind.
std::optional<ZipMember> asCanvasComment(const Handin& handin, const std::string& text) {
    for (const std::string& name : handin.uploads) {
        const std::string extension = extensionOf(name);
        if (extension == ".zip") return ZipMember{name, bytesOfZip({{"feedback.txt", text}})};
        if (extension == ".txt" || extension == ".cu" || extension == ".cpp" || isHeader(name))
            return ZipMember{name, "// " + replaceAll(trimEnd(text), "\n", "\n// ") + "\n"};
    }
    return std::nullopt;
}

ZipMember asMoodleFeedback(const Handin& handin, const std::string& text) {
    const std::string folder = handin.student.label + "_assignsubmission_file";
    const bool isOlder = std::ranges::count(handin.uploads, folder + "_") > 0;
    return {folder + (isOlder ? "_" : "") + "/feedback.txt", text};
}

} // namespace

std::string feedbackFor(const ClassPlan& plan, const StudentMarks& student) {
    const Identity& who = student.student;
    std::string text = fmt::format("{}: feedback for {}\nTotal: {}\n", printable(plan.assignment.name),
                                   printable(who.name.empty() ? who.label : who.name),
                                   outOf(student.total, plan.assignment.totalPoints()));
    if (!student.member->group.empty())
        text += "This is the work of your group, " + printable(student.member->group) + ".\n";
    if (student.isTotalOverridden) text += "Your instructor set this total.\n";
    text += lineOnSlipDays(plan.assignment, student);
    if (!student.alias.empty()) text += "On the leaderboard you are " + student.alias + ".\n";
    if (!student.comment.empty()) text += "\n" + paragraph("From your instructor: " + student.comment, 0);
    for (std::size_t i = 0; i < student.marks.size(); ++i) {
        const AssignedExercise& exercise = plan.assignment.exercises[i];
        text += gradersPart(plan, exercise, student.marks[i]) + personalPart(plan, exercise, student.marks[i]);
    }
    return text;
}

std::vector<ZipMember> feedbackForUpload(const ClassPlan& plan, ClassMarks& marks) {
    const Platform platform = plan.intake.platform;
    std::vector<ZipMember> members;
    if (platform != Platform::canvas && platform != Platform::moodle) return members;
    std::set<const Handin*> served;
    for (const StudentMarks& student : marks.students) {
        const Handin* handin = student.member->handin;
        if (handin == nullptr || !served.insert(handin).second) continue;
        std::string text = student.member->group.empty() ? feedbackFor(plan, student) : feedbackForGroup(plan, student);
        if (!student.member->group.empty() && !student.alias.empty())
            text += "\nOn the leaderboard you are " + student.alias + ".\n";
        const std::optional<ZipMember> member =
            platform == Platform::canvas ? asCanvasComment(*handin, text) : asMoodleFeedback(*handin, text);
        if (member) {
            members.push_back(*member);
        } else {
            marks.notices.push_back({student.student.label,
                                     "feedback.zip has nothing for them, since they sent neither a "
                                     "source nor a zip. Attach their file from feedback/."});
        }
    }
    return members;
}

} // namespace warpwise
