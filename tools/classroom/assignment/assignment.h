// An assignment, as its file states it. docs/assignments.md describes each key.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/assignment/location.h"
#include "classroom/time/moment.h"
#include "grader/course/course.h"
#include "grader/credit.h"
#include "grader/installation.h"
#include "grader/report.h"

namespace warpwise {

constexpr int mostPoints = 100000;

struct AssignedExercise {
    Unit unit;
    std::string fileName; ///< "scale_add.cu"
    double points = 10;
    Credit credit = defaultCredit();
};

struct LatePolicy {
    double percentPerDay = 0;
    std::chrono::minutes grace{0};
    std::optional<int> lastDay; ///< Work that is later still earns nothing.
};

struct Assignment {
    double totalPoints() const;

    /// What is left of a mark, from 0 to 1.
    double shareAfter(int daysLate) const;

    std::string name;
    fs::path folder; ///< Holds assignment.toml, and beside it the seed, the overrides and the bundles.
    std::vector<AssignedExercise> exercises;
    std::optional<Moment> due;
    std::string timeZone; ///< That of every time which names none. Empty if the file does not say.
    LatePolicy late;
    std::optional<double> seconds; ///< The time limit for each process, in place of check's own.
};

/// Throws std::runtime_error, with the file and line.
Assignment loadAssignment(const Installation& installation, const fs::path& file);

/// The one that `make assign NAME=name` wrote. In a bundle, the bundle's own, whatever the name.
Assignment findAssignment(const Installation& installation, const std::string& name);

} // namespace warpwise
