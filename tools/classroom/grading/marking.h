// Turns what an answer earned into points and feedback. docs/marks.md states the rules.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

struct Graded {
    Report report;
    Earned earned;

    // Only for the instructor.
    std::vector<Finding> hiddenFindings{};
    std::optional<Unit> solvedRival{};
};

/// It names the file without its folder, and its report holds nothing that the student must not see.
Graded forStudent(Graded graded);

/// Before any late penalty, and without the rubric. Nothing for the verdict `error`.
std::optional<double> pointsFor(const AssignedExercise& exercise, const Graded& graded);
double pointsFor(const AssignedExercise& exercise, const Earned& earned);

double hiddenPointsFor(const AssignedExercise& exercise, const Earned& earned);

/// The report and the credit, as plain text that is safe for a terminal.
std::string feedbackOn(const AssignedExercise& exercise, const Graded& graded);

/// A line for each part that carries credit, and why it was lost.
std::string creditTable(const AssignedExercise& exercise, const Earned& earned);

std::string creditRow(double points, double most, const std::string& title);

/// What a leaderboard ranks by.
double percentOfPar(double costOverPar);

/// Marks have at most two decimals: "7.5", "10".
double roundedMark(double points);
std::string markText(double points);

} // namespace warpwise
