#include "classroom/results/class_marks.h"

#include <strings.h>

#include <algorithm>

#include <fmt/format.h>

#include "classroom/assignment/student_files.h"
#include "classroom/grading/marking.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

/// One student's overrides by the exercise's number, with "" for the whole assignment.
using Corrections = std::map<std::string, Override>;

/// An empty handin, with the id by which the download's platform would have known the student.
Handin handinOf(const Enrolled& absent, Platform platform) {
    if (platform == Platform::canvas) return {{absent.shown(), absent.canvasId, absent.name}, {}};
    if (platform == Platform::moodle) return {{absent.shown(), absent.participantId, absent.name}, {}};
    return {{absent.id.empty() ? absent.shown() : absent.id, absent.id, absent.name}, {}};
}

/// A label names one student for certain. An id or a name may name several.
std::vector<std::size_t> studentsCalled(const std::string& wanted, const std::vector<const Handin*>& handins) {
    const auto fits = [&](const std::string& text) { return strcasecmp(text.c_str(), wanted.c_str()) == 0; };
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < handins.size(); ++i) {
        const Identity& student = handins[i]->student;
        if (student.label == wanted) return {i};
        if (fits(student.label) || fits(student.id) || fits(student.name)) found.push_back(i);
    }
    return found;
}

class Marker {
public:
    explicit Marker(const ClassPlan& plan) : plan_(plan) {}

    ClassMarks markAll() {
        std::vector<Handin> absent;
        absent.reserve(plan_.absent.size());
        for (const Enrolled& student : plan_.absent) absent.push_back(handinOf(student, plan_.intake.platform));
        std::vector<const Handin*> handins;
        handins.reserve(plan_.intake.handins.size() + absent.size());
        for (const Handin& handin : plan_.intake.handins) handins.push_back(&handin);
        for (const Handin& handin : absent) handins.push_back(&handin);
        std::ranges::stable_sort(handins, {}, [](const Handin* handin) { return handin->student.label; });

        noteUnknownTimes();
        std::vector<Corrections> corrections = correctionsFor(handins);
        std::vector<std::string> labels;
        for (std::size_t i = 0; i < handins.size(); ++i) {
            class_.students.push_back(marksOf(*handins[i], corrections[i]));
            labels.push_back(handins[i]->student.label);
        }
        const std::vector<std::string> names = fileNamesFor(labels);
        for (std::size_t i = 0; i < names.size(); ++i) class_.students[i].fileName = names[i];

        class_.notices.insert(class_.notices.end(), plan_.intake.notices.begin(), plan_.intake.notices.end());
        class_.notices.insert(class_.notices.end(), lateness_.begin(), lateness_.end());
        return std::move(class_);
    }

private:
    void noteUnknownTimes() {
        const Platform platform = plan_.intake.platform;
        const LatePolicy& late = plan_.assignment.late;
        if (platform != Platform::moodle && platform != Platform::folders) return;
        if (late.percentPerDay == 0 && !late.lastDay) return;
        class_.notices.push_back(
            {"", fmt::format("{} not say when work came in, so nobody counts as late. Give days_late in "
                             "overrides.toml for those who were.",
                             platform == Platform::moodle ? "Moodle's download does" : "Folders do")});
    }

    void noteAbout(const Override& entry, const std::string& text) {
        class_.notices.push_back({"", fmt::format("overrides.toml:{}: {}", entry.line, text)});
    }

    std::vector<Corrections> correctionsFor(const std::vector<const Handin*>& handins) {
        std::vector<Corrections> corrections(handins.size());
        for (const Override& entry : plan_.overrides) {
            const std::vector<std::size_t> found = studentsCalled(entry.student, handins);
            if (found.size() != 1) {
                noteAbout(entry, fmt::format("\"{}\" matches {}, so this override is not applied. Write the student "
                                             "as grades.csv does.",
                                             entry.student, found.empty() ? "nobody" : "several students"));
                continue;
            }
            Override& merged = corrections[found[0]][entry.exercise];
            if ((merged.points && entry.points) || (merged.daysLate && entry.daysLate)) {
                noteAbout(entry, fmt::format("This replaces what an earlier override set for {}.", entry.student));
            }
            if (entry.points > mostFor(entry)) {
                noteAbout(entry, fmt::format("{} gets {} points, which is more than the full {}.", entry.student,
                                             markText(*entry.points), markText(mostFor(entry))));
            }
            if (entry.points) merged.points = roundedMark(*entry.points);
            if (entry.daysLate) merged.daysLate = entry.daysLate;
            merged.comment = trim(merged.comment + "\n" + entry.comment);
        }
        return corrections;
    }

    double mostFor(const Override& entry) const {
        for (const AssignedExercise& exercise : plan_.assignment.exercises) {
            if (exercise.unit.number() == entry.exercise) return exercise.points;
        }
        return plan_.assignment.totalPoints();
    }

    StudentMarks marksOf(const Handin& handin, Corrections& corrections) {
        const Override& whole = corrections[""];
        StudentMarks student{handin.student, "", {}, 0.0, whole.points.has_value(), whole.comment};
        for (const AssignedExercise& exercise : plan_.assignment.exercises) {
            const std::string number = exercise.unit.number();
            const Override& correction = corrections[number];
            Mark mark;
            const std::string obstacle = findEarned(mark, handin, exercise);
            const bool isSettled = correction.points || whole.points;
            if (!mark.earned && !isSettled) {
                class_.notices.push_back({handin.student.label, number + " is not graded. " + obstacle});
            }

            if (const std::optional<int> days = correction.daysLate ? correction.daysLate : whole.daysLate) {
                mark.daysLate = *days;
            } else if (mark.answer != nullptr) {
                mark.daysLate = daysLate(*mark.answer);
                if (mark.daysLate > 0 && !isSettled) noteLateness(handin.student, number, mark);
            }
            if (mark.earned) mark.points = afterLateness(*mark.earned, mark.daysLate);
            if (correction.points) mark.points = correction.points;
            mark.isOverridden = correction.points.has_value();
            mark.comment = correction.comment;

            student.total =
                student.total && mark.points ? std::optional(roundedMark(*student.total + *mark.points)) : std::nullopt;
            student.marks.push_back(std::move(mark));
        }
        if (whole.points) student.total = whole.points;
        return student;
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
        const std::optional<Record> record = plan_.recordFor(plan_.keyOf(*mark.answer));
        if (!record) return "Its grading did not finish.";
        class_.confinement = std::min(class_.confinement.value_or(record->confinement), record->confinement);
        if (record->isGraded()) mark.earned = pointsFor(exercise, record->earned);
        mark.mistake = record->mistake;
        return record->error;
    }

    int daysLate(const Answer& answer) const {
        if (answer.submitted) return plan_.assignment.daysLate(*answer.submitted);
        return answer.isMarkedLate ? 1 : 0;
    }

    double afterLateness(double points, int days) const {
        return roundedMark(points * plan_.assignment.shareAfter(days));
    }

    void noteLateness(const Identity& student, const std::string& number, const Mark& mark) {
        const std::string counts = markText(100 * plan_.assignment.shareAfter(mark.daysLate));
        lateness_.push_back(
            {student.label,
             mark.answer->submitted
                 ? fmt::format("{} came {} late, and counts {}%.", number, counted(mark.daysLate, "day"), counts)
                 : fmt::format("{} is late, but Canvas does not say by how much. Taken as 1 day, it counts {}%; "
                               "days_late in overrides.toml changes that.",
                               number, counts)});
    }

    const ClassPlan& plan_;
    ClassMarks class_;
    std::vector<Notice> lateness_;
};

} // namespace

std::size_t ClassMarks::notGraded() const {
    return std::ranges::count_if(students, [](const StudentMarks& student) { return !student.total; });
}

ClassMarks marksOf(const ClassPlan& plan) {
    return Marker(plan).markAll();
}

std::string markOrNotGraded(const std::optional<double>& points) {
    return points ? markText(*points) : "not graded";
}

std::string noticeText(const Notice& notice) {
    return printable((notice.student.empty() ? "" : notice.student + ": ") + replaceAll(notice.text, "\n", " "));
}

} // namespace warpwise
