// A class's marks: the records, with the assignment's points, its late policy and the overrides applied.
#pragma once

#include "classroom/assignment/lateness.h"
#include "classroom/grading/class_plan.h"
#include "classroom/results/slip_days.h"

namespace warpwise {

struct Mark {
    std::optional<double> points; ///< What counts. Nothing if the answer is not graded.
    std::optional<double> earned; ///< What the grader and the rubric gave, before lateness and overrides.
    const Answer* answer = nullptr;
    Mistake mistake;
    DaysLate daysLate;
    bool isOverridden = false;
    std::string comment;                        ///< The instructor's, for the student.
    const AssignedExercise* exercise = nullptr; ///< As this student has it, if they sent an answer and that is known.
    std::map<std::string, double> rubric;
    std::optional<double> costOverPar;
    std::string solvedRival;
};

struct StudentMarks {
    Identity student;
    std::string fileName;    ///< The label, made safe and unique as the name of a file.
    std::vector<Mark> marks; ///< In the order of the assignment's exercises.
    std::optional<double> total;
    bool isTotalOverridden = false;
    std::string comment;
    const Member* member = nullptr;
    std::string sourcesName; ///< Of their folder under sources/. A group has one for all its members.
    SlipDays slipDaysLeft{}; ///< Before this assignment.
    SlipDays slipDaysSpent{};
    std::string alias{}; ///< On the leaderboard.
};

/// A reason for a person to look at some answers. It changes no mark.
struct Flag {
    std::string exercise;
    std::vector<std::size_t> students; ///< Places among the class's. One stands for a whole group.
    std::string reason;
};

struct ClassMarks {
    /// How many students lack a total.
    std::size_t notGraded() const;
    /// Those on this student's answer, or their group's.
    std::vector<const Flag*> flagsOn(const StudentMarks& student, const AssignedExercise& exercise) const;

    std::vector<StudentMarks> students; ///< In the order of their labels.
    std::vector<Notice> notices;        ///< What stands in the way of a mark comes first.
    std::vector<Flag> flags;
    std::optional<Level> confinement; ///< The weakest under which any of the answers ran.
    bool hasStrayOverride = false;    ///< It matches nobody, so no mark is known to be final.
};

/// It points into the plan.
ClassMarks marksOf(const ClassPlan& plan);

/// "2 days late, so it counts 80%.", or as much of that as is known.
std::string latenessText(const Assignment& assignment, const DaysLate& days);

/// The number, or "not graded".
std::string markOrNotGraded(const std::optional<double>& points);

/// One line, safe for a terminal.
std::string noticeText(const Notice& notice);

} // namespace warpwise
