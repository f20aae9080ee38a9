// Turns what an answer earned into points and feedback. docs/marks.md states the rules.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

struct Graded {
    Report report;
    Earned earned;
};

/// It names the file without its folder, and holds nothing that the student must not see.
Graded forStudent(Graded graded);

/// Before any late penalty. Nothing for the verdict `error`.
std::optional<double> pointsFor(const AssignedExercise& exercise, const Graded& graded);
double pointsFor(const AssignedExercise& exercise, const Earned& earned);

/// The report and the credit, as plain text that is safe for a terminal.
std::string feedbackOn(const AssignedExercise& exercise, const Graded& graded);

/// A line for each part that carries credit, and why it was lost.
std::string creditTable(const AssignedExercise& exercise, const Earned& earned);

/// Marks have at most two decimals: "7.5", "10".
double roundedMark(double points);
std::string markText(double points);

} // namespace warpwise
