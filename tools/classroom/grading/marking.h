// Grades one answer, and turns its report into points. docs/marks.md states the rules.
#pragma once

#include <set>

#include "classroom/assignment/assignment.h"
#include "grader/settings.h"

namespace warpwise {

inline constexpr std::array<Stage, 5> allStages = {Stage::compiles, Stage::output, Stage::trials, Stage::clean,
                                                   Stage::requirements};

/// On the simulator, with inputs derived from the secret and the answer: the same answer always gets the same inputs,
/// and inputs that leaked are of no use to another. `file` is an Answer's. The settings bring the confinement.
/// The report names the file without its folder, and its findings hold nothing that the student must not see.
Report gradeAnswer(const Installation& installation, const Assignment& assignment, const AssignedExercise& exercise,
                   const fs::path& file, const std::string& secret, Settings settings);

/// The steps whose credit the answer gets.
Earned stagesEarned(const Report& report);

/// Before any late penalty. Nothing for the verdict `error`.
std::optional<double> pointsFor(const AssignedExercise& exercise, const Report& report);
double pointsFor(const AssignedExercise& exercise, const Earned& earned);

/// What the student may read of it, as plain text that is safe for a terminal: the two parts below.
std::string feedbackOn(const AssignedExercise& exercise, const Report& report);

/// The steps and the findings. It does not depend on points.
std::string findingsFor(const Report& report);

/// A line for each step that carries credit.
std::string creditTable(const AssignedExercise& exercise, const Earned& earned);

/// Marks have at most two decimals: "7.5", "10".
double roundedMark(double points);
std::string markText(double points);

} // namespace warpwise
