// Grades one answer, and turns its report into points.
#pragma once

#include "classroom/assignment.h"
#include "grader/settings.h"

namespace warpwise {

/// On the simulator, with inputs derived from the secret and the answer: the same answer always gets the same inputs,
/// and inputs that leaked are of no use to another. `file` is an Answer's. The settings bring the confinement.
Report gradeAnswer(const Installation& installation, const Assignment& assignment, const AssignedExercise& exercise,
                   const fs::path& file, const std::string& secret, Settings settings);

/// Before any late penalty. Nothing for the verdict `error`.
std::optional<double> pointsFor(const AssignedExercise& exercise, const Report& report);

/// What the student may read of it, as plain text that is safe for a terminal.
std::string feedbackOn(const AssignedExercise& exercise, const Report& report);

} // namespace warpwise
