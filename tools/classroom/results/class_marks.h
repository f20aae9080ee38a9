// A class's marks: the records, with the assignment's points, its late policy and the overrides applied.
#pragma once

#include "classroom/grading/class_plan.h"

namespace warpwise {

struct Mark {
    std::optional<double> points; ///< What counts. Nothing if the answer is not graded.
    std::optional<double> earned; ///< What the grader gave, before lateness and overrides.
    const Answer* answer = nullptr;
    Mistake mistake;
    int daysLate = 0;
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
};

struct ClassMarks {
    /// How many students lack a total.
    std::size_t notGraded() const;

    std::vector<StudentMarks> students; ///< In the order of their labels.
    std::vector<Notice> notices;        ///< What stands in the way of a mark comes first.
    std::optional<Level> confinement;   ///< The weakest under which any of the answers ran.
};

/// It points into the plan.
ClassMarks marksOf(const ClassPlan& plan);

/// The number, or "not graded".
std::string markOrNotGraded(const std::optional<double>& points);

/// One line, safe for a terminal.
std::string noticeText(const Notice& notice);

} // namespace warpwise
