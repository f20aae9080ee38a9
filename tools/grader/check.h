// `make check-NN`: grades a file as the answer to an exercise. docs/grading.md describes the steps.
#pragma once

#include "grader/evidence.h"
#include "grader/installation.h"
#include "grader/report.h"
#include "grader/settings.h"

namespace warpwise {

/// Grades the exercise's own file unless another is given.
Report checkExercise(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
                     const Settings& settings);

struct Assessment {
    Report report;
    Evidence evidence; ///< Complete if the answer compiles and fails.
};

/// The same report on the simulator. After a failure it goes on, to find out what the answer got right.
Assessment assessAnswer(const Installation& installation, const Unit& unit, const fs::path& file, Settings settings);

} // namespace warpwise
