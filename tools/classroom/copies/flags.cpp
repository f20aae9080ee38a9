#include "classroom/copies/flags.h"

#include <algorithm>
#include <set>

#include "base/source_text.h"
#include "classroom/copies/similarity.h"
#include "classroom/spelling.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

std::string codeUnder(const fs::path& folder, const std::vector<std::string>& names) {
    std::string code;
    for (const std::string& name : names) {
        if (fs::is_regular_file(folder / name)) code += sourceText(readFile(folder / name)) + "\n";
    }
    return code;
}

void addGroundOf(CommonGround& ground, const Unit& unit) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    ground.skeletons.push_back(codeUnder(exercise.skeleton.parent_path(), exercise.studentsFiles()));
    if (exercise.lab) ground.skeletons.push_back(codeUnder(exercise.lab->folder, exercise.lab->given));
    ground.solutions.push_back(codeUnder(unit.solutionFolder(), exercise.studentsFiles()));
    for (const std::string& name : namesUnder(unit.solutionFolder() / "other-style")) {
        if (name.ends_with(".cu")) ground.solutions.push_back(codeUnder(unit.solutionFolder() / "other-style", {name}));
    }
    for (const std::string& name : namesUnder(unit.lessonFolder())) {
        if (name.ends_with(".cu") || isHeader(name) || name == "README.md")
            ground.lessons.push_back(codeUnder(unit.lessonFolder(), {name}));
    }
}

/// A group's name stands for its members.
std::string senderOf(const StudentMarks& student) {
    return student.member->group.empty() ? student.student.label : student.member->group;
}

/// One student for each answer that was sent.
std::vector<std::size_t> sendersTo(std::size_t exercise, const ClassMarks& marks) {
    std::vector<std::size_t> senders;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < marks.students.size(); ++i) {
        const StudentMarks& student = marks.students[i];
        if (student.marks[exercise].answer != nullptr && seen.insert(student.sourcesName).second) senders.push_back(i);
    }
    return senders;
}

void flagLikenesses(std::vector<Flag>& flags, const AssignedExercise& exercise, std::size_t index,
                    const ClassMarks& marks) {
    const std::vector<std::size_t> senders = sendersTo(index, marks);
    CommonGround ground;
    addGroundOf(ground, exercise.unit);
    std::set<fs::path> known = {exercise.unit.root};
    std::vector<std::string> answers;
    for (const std::size_t sender : senders) {
        const Mark& mark = marks.students[sender].marks[index];
        const fs::path folder = mark.answer->file.parent_path();
        answers.push_back(codeUnder(folder, namesUnder(folder)));
        if (mark.exercise != nullptr && known.insert(mark.exercise->unit.root).second)
            addGroundOf(ground, mark.exercise->unit);
    }
    for (const auto& [alike, isLikeASolution] : likenessesAmong(answers, ground)) {
        Flag& flag = flags.emplace_back(Flag{exercise.unit.number(), {}, ""});
        for (const std::size_t answer : alike) flag.students.push_back(senders[answer]);
        flag.reason = isLikeASolution ? "nearly the same as the solution, but for names and layout"
                                      : "largely the same, but for names and layout";
    }
}

void flagRivals(std::vector<Flag>& flags, const AssignedExercise& exercise, std::size_t index,
                const ClassMarks& marks) {
    const std::vector<std::size_t> senders = sendersTo(index, marks);
    std::map<std::string, std::vector<std::string>> holders;
    for (const std::size_t sender : senders) {
        const StudentMarks& student = marks.students[sender];
        if (const AssignedExercise* own = student.marks[index].exercise)
            holders[rivalName(own->unit)].push_back(senderOf(student));
    }
    for (const std::size_t sender : senders) {
        const std::string& rival = marks.students[sender].marks[index].solvedRival;
        if (rival.empty()) continue;
        const std::string whose = rival == "public"        ? "the exercise as it stands in the course"
                                  : holders[rival].empty() ? "that of someone who sent nothing"
                                                           : "that of " + listed(holders[rival]);
        flags.push_back({exercise.unit.number(), {sender}, "wrong for their own variant, and right for " + whose});
    }
}

} // namespace

std::vector<Flag> flagsFor(const ClassPlan& plan, const ClassMarks& marks) {
    std::vector<Flag> flags;
    for (std::size_t i = 0; i < plan.assignment.exercises.size(); ++i) {
        flagLikenesses(flags, plan.assignment.exercises[i], i, marks);
        flagRivals(flags, plan.assignment.exercises[i], i, marks);
    }
    return flags;
}

Notice noticeOfFlag(const Flag& flag, const ClassMarks& marks) {
    std::vector<std::string> names;
    names.reserve(flag.students.size());
    for (const std::size_t student : flag.students) names.push_back(senderOf(marks.students[student]));
    return {"", "Possibly copied, in " + flag.exercise + ": " + join(names, ", ") + ". " +
                    (names.size() == 1 ? "The answer is " : "The answers are ") + flag.reason +
                    ". This changes no mark."};
}

} // namespace warpwise
