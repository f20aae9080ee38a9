// `make check-NN`: grades a file as the answer to an exercise. docs/grading.md describes the steps.
#pragma once

#include "grader/installation.h"
#include "grader/report.h"
#include "grader/settings.h"

namespace warpwise {

/// Grades the exercise's own file unless another is given.
Report checkExercise(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
                     const Settings& settings);

} // namespace warpwise
