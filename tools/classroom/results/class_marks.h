// A class's marks: the records, with the assignment's points, its late policy and the overrides applied.
#pragma once

#include "classroom/assignment/lateness.h"
#include "classroom/grading/class_plan.h"

namespace warpwise {

struct Mark {
    std::optional<double> points; ///< What counts. Nothing if the answer is not graded.
    std::optional<double> earned; ///< What the grader gave, before lateness and overrides.
    const Answer* answer = nullptr;
    Mistake mistake;
    DaysLate daysLate;
    bool isOverridden = false;
    std::string comment; ///< The instructor's, for the student.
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
};

struct ClassMarks {
    /// How many students lack a total.
    std::size_t notGraded() const;

    std::vector<StudentMarks> students; ///< In the order of their labels.
    std::vector<Notice> notices;        ///< What stands in the way of a mark comes first.
    std::optional<Level> confinement;   ///< The weakest under which any of the answers ran.
    bool hasStrayOverride = false;      ///< It matches nobody, so no mark is known to be final.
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
