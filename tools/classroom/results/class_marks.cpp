#include "classroom/results/class_marks.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "classroom/assignment/rubric_sheet.h"
#include "classroom/assignment/student_files.h"
#include "classroom/grading/marking.h"
#include "classroom/people/known_people.h"
#include "classroom/results/corrections.h"
#include "classroom/results/late_work.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

/// A group's sources are kept once, or a similarity checker would report its members.
void nameFiles(std::vector<StudentMarks>& students) {
    std::vector<std::string> labels;
    labels.reserve(students.size());
    for (const StudentMarks& student : students) labels.push_back(student.student.label);
    std::map<std::string, std::size_t> placeOfGroup;
    for (const StudentMarks& student : students) {
        const std::string& group = student.member->group;
        if (!group.empty() && placeOfGroup.emplace(group, labels.size()).second) labels.push_back(group);
    }
    const std::vector<std::string> names = fileNamesFor(labels);
    for (std::size_t i = 0; i < students.size(); ++i) {
        const std::string& group = students[i].member->group;
        students[i].fileName = names[i];
        students[i].sourcesName = names[group.empty() ? i : placeOfGroup.at(group)];
    }
}

class Marker {
public:
    explicit Marker(const ClassPlan& plan)
        : plan_(plan), lateWork_(plan.assignment, plan.intake, plan.people.hasTimes) {}

    ClassMarks markAll() {
        const std::vector<Member>& members = plan_.people.members;
        Corrections corrections = correctionsFor(plan_.overrides, members, plan_.assignment);
        class_.notices = corrections.notices;
        class_.hasStrayOverride = corrections.hasStray;
        if (const std::string why = lateWork_.whyNobodyIsLate(); !why.empty()) class_.notices.push_back({"", why});

        std::vector<Enrolled> people;
        people.reserve(members.size());
        for (const Member& member : members) people.push_back(personOf(member, plan_.intake.platform));
        const std::vector<SlipDays> left = slipDaysLeft(plan_.installation, plan_.assignment, people);
        for (std::size_t i = 0; i < members.size(); ++i) {
            Correction& correction = corrections.ofMember[i];
            const bool isGivenPoints = std::ranges::any_of(
                correction.overrides, [](const auto& entry) { return entry.second.points.has_value(); });
            if (members[i].getsMark || isGivenPoints)
                class_.students.push_back(marksOf(members[i], correction, left[i]));
        }
        nameFiles(class_.students);
        if (unmarked_ > 0) {
            class_.notices.push_back(
                {"", fmt::format("The rubric is not yet marked for {}. Fill in {}, beside the assignment's file.",
                                 counted(unmarked_, "answer"), rubricSheetOf(plan_.assignment).filename().string())});
        }
        for (const auto* notices : {&plan_.intake.notices, &plan_.people.notices, &std::as_const(lateness_)}) {
            class_.notices.insert(class_.notices.end(), notices->begin(), notices->end());
        }
        return std::move(class_);
    }

private:
    StudentMarks marksOf(const Member& member, Correction& correction, const SlipDays& slipDays) {
        const Override& whole = correction.overrides[""];
        StudentMarks student{member.student, "", {}, 0.0, whole.points.has_value(), whole.comment, &member, ""};
        student.slipDaysLeft = slipDays;
        std::map<std::string, std::vector<std::string>> heldBy;
        for (const AssignedExercise& exercise : plan_.assignment.exercises) {
            const std::string number = exercise.unit.number();
            const Override& own = correction.overrides[number];
            Mark mark;
            std::string obstacle =
                member.handin != nullptr ? findEarned(mark, *member.handin, exercise) : markAbsence(mark, member);
            if (mark.earned && mark.answer != nullptr && !addRubric(mark, exercise, own)) {
                unmarked_ += own.points || whole.points ? 0 : 1;
                obstacle.clear();
            }
            mark.daysLate = daysLateOf(member, mark, own, whole);
            if (mark.answer != nullptr) spendSlipDays(student, mark);
            if (mark.earned) obstacle = applyLateness(mark, *mark.earned);
            if (mark.points && mark.daysLate.least > 0 && !own.points && !whole.points && !own.daysLate &&
                !whole.daysLate) {
                noteLateness(member.student, number, mark.daysLate);
            }
            if (own.points) mark.points = own.points;
            mark.isOverridden = own.points.has_value();
            mark.comment = own.comment;
            for (const std::string& key : {number, std::string()}) {
                if (!correction.doubts.contains(key)) continue;
                mark.points.reset();
                mark.isOverridden = false;
                obstacle = correction.doubts.at(key);
            }
            if (!mark.points && !obstacle.empty()) heldBy[obstacle].push_back(number);
            student.total =
                student.total && mark.points ? std::optional(roundedMark(*student.total + *mark.points)) : std::nullopt;
            student.marks.push_back(std::move(mark));
        }
        student.isTotalOverridden &= !correction.doubts.contains("");
        if (student.isTotalOverridden) {
            student.total = whole.points;
            return student;
        }
        for (const auto& [obstacle, numbers] : heldBy) {
            class_.notices.push_back({member.student.label, fmt::format("{} {} not graded. {}", join(numbers, ", "),
                                                                        numbers.size() == 1 ? "is" : "are", obstacle)});
        }
        return student;
    }

    static std::string markAbsence(Mark& mark, const Member& member) {
        if (!member.doubt.empty()) return member.doubt;
        mark.earned = 0;
        mark.mistake = {"no file"};
        return "";
    }

    /// Fills in what the grader found. If that is no mark, it returns why.
    std::string findEarned(Mark& mark, const Handin& handin, const AssignedExercise& exercise) {
        const auto answer = handin.answers.find(exercise.unit.number());
        if (answer == handin.answers.end()) {
            if (handin.doubts.contains(exercise.unit.number())) return handin.doubts.at(exercise.unit.number());
            mark.earned = 0;
            mark.mistake = {"no file"};
            return "";
        }
        mark.answer = &answer->second;
        std::string whyNot;
        mark.exercise = plan_.exerciseOf(handin, exercise, &whyNot);
        if (mark.exercise == nullptr) return whyNot;
        const std::optional<Record> record = plan_.recordFor(plan_.keyOf(*mark.answer));
        if (!record) return "Its grading did not finish.";
        if (std::string doubt = mark.answer->doubtAfter(record->mistake.message); !doubt.empty()) return doubt;
        class_.confinement = std::min(class_.confinement.value_or(record->confinement), record->confinement);
        if (record->isGraded()) mark.earned = pointsFor(exercise, record->earned);
        mark.mistake = record->mistake;
        mark.costOverPar = record->earned.costOverPar;
        mark.solvedRival = record->solvedRival;
        return record->error;
    }

    /// False if an item is not marked yet. Then nothing is known to be earned.
    static bool addRubric(Mark& mark, const AssignedExercise& exercise, const Override& own) {
        mark.rubric = own.rubric;
        for (const auto& [item, points] : mark.rubric) mark.earned = roundedMark(mark.earned.value() + points);
        if (mark.rubric.size() < exercise.rubric.size()) mark.earned.reset();
        return mark.earned.has_value();
    }

    DaysLate daysLateOf(const Member& member, const Mark& mark, const Override& own, const Override& whole) const {
        DaysLate days;
        if (const std::optional<int> stated = own.daysLate ? own.daysLate : whole.daysLate) days = {*stated, *stated};
        else if (mark.answer != nullptr) days = lateWork_.daysFor(member, *mark.answer, own.due ? own.due : whole.due);
        return days.less(own.extraDays.value_or(whole.extraDays.value_or(0)));
    }

    /// One slip day covers all of an assignment's exercises.
    void spendSlipDays(StudentMarks& student, Mark& mark) const {
        const SlipDays& left = student.slipDaysLeft;
        const SlipDays spent = slipDaysSpent(plan_.assignment, left, mark.daysLate);
        student.slipDaysSpent = {std::max(student.slipDaysSpent.least, spent.least),
                                 std::max(student.slipDaysSpent.most, spent.most)};
        mark.daysLate = {mark.daysLate.less(left.most).least, mark.daysLate.less(left.least).most,
                         trim(mark.daysLate.doubt + " " + (left.least == left.most ? "" : left.doubt))};
    }

    /// Gives the mark its points, unless they depend on days that are not known. Then it returns why.
    std::string applyLateness(Mark& mark, double earned) const {
        const auto after = [&](int days) { return roundedMark(earned * plan_.assignment.shareAfter(days)); };
        if (after(mark.daysLate.least) == after(mark.daysLate.most)) {
            mark.points = after(mark.daysLate.least);
            return "";
        }
        return fmt::format(
            "It earned {} before any penalty for lateness. {} days_late in overrides.toml settles it too.",
            markText(earned), mark.daysLate.doubt);
    }

    void noteLateness(const Identity& student, const std::string& number, const DaysLate& days) {
        lateness_.push_back({student.label, fmt::format("{} came {}", number, latenessText(plan_.assignment, days))});
    }

    const ClassPlan& plan_;
    const LateWork lateWork_;
    ClassMarks class_;
    std::vector<Notice> lateness_;
    int unmarked_ = 0;
};

} // namespace

std::size_t ClassMarks::notGraded() const {
    return std::ranges::count_if(students, [](const StudentMarks& student) { return !student.total; });
}

std::vector<const Flag*> ClassMarks::flagsOn(const StudentMarks& student, const AssignedExercise& exercise) const {
    const auto isThem = [&](std::size_t place) { return students[place].sourcesName == student.sourcesName; };
    std::vector<const Flag*> found;
    for (const Flag& flag : flags) {
        if (flag.exercise == exercise.unit.number() && std::ranges::any_of(flag.students, isThem))
            found.push_back(&flag);
    }
    return found;
}

ClassMarks marksOf(const ClassPlan& plan) {
    return Marker(plan).markAll();
}

std::string latenessText(const Assignment& assignment, const DaysLate& days) {
    const std::string late = days.least == days.most ? counted(days.least, "day") + " late" : "late";
    const double share = assignment.shareAfter(days.least);
    return share == assignment.shareAfter(days.most) ? fmt::format("{}, so it counts {}%.", late, markText(100 * share))
                                                     : late + ".";
}

std::string markOrNotGraded(const std::optional<double>& points) {
    return points ? markText(*points) : "not graded";
}

std::string noticeText(const Notice& notice) {
    return printable((notice.student.empty() ? "" : notice.student + ": ") + replaceAll(notice.text, "\n", " "));
}

} // namespace warpwise
