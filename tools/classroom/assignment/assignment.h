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

/// What a person marks.
struct RubricItem {
    std::string name;
    double points = 0;
};

struct AssignedExercise {
    double rubricPoints() const;
    /// What is left for the checks that a student can run.
    double visiblePoints() const { return points - hidden - speed - rubricPoints(); }
    /// Gives hidden trials their usual share, if the exercise has any.
    void takeUsualHiddenPoints();

    Unit unit;
    std::string fileName; ///< "scale_add.cu"
    double points = 10;
    Credit credit = defaultCredit();

    // Of a lab: the student's other files, and the instructor's.
    std::vector<std::string> moreFiles{};
    std::vector<std::string> givenFiles{};

    // Parts of the points.
    double hidden = 0;
    double speed = 0;
    double speedIfGood = 0; ///< Of those, for the middle tier.
    std::vector<RubricItem> rubric{};

    std::vector<Unit> rivals{}; ///< If the unit is one student's variant: the public one, and the others'.
};

struct LatePolicy {
    double percentPerDay = 0;
    std::chrono::minutes grace{0};
    std::optional<int> lastDay; ///< Work that is later still earns nothing.
    int slipDays = 0;           ///< For each student, over all the assignments of the term.
    std::string term{};
};

/// Who gets a variant of their own.
enum class Varying { nobody, student, group };

struct Assignment {
    double totalPoints() const;
    /// Holds each variant that was drawn, as UNIT/ID/.
    fs::path variantsFolder() const { return folder / ".variants"; }

    /// What is left of a mark, from 0 to 1.
    double shareAfter(int daysLate) const;

    std::string name;
    fs::path folder; ///< Holds assignment.toml, and beside it the seed, the overrides and the bundles.
    std::vector<AssignedExercise> exercises;
    std::optional<Moment> due;
    std::string timeZone; ///< That of every time which names none. Empty if the file does not say.
    LatePolicy late;
    std::optional<double> seconds; ///< The time limit for each process, in place of check's own.
    Varying variants = Varying::nobody;
    bool hasLeaderboard = false;
};

std::optional<Moment> dateIn(const Table& table, const std::string& key);

/// Takes "student" or "group", or a yes, which means the first.
std::optional<Varying> varyingNamed(const std::string& word);

/// Throws std::runtime_error, with the file and line.
Assignment loadAssignment(const Installation& installation, const fs::path& file);

/// The one that `make assign NAME=name` wrote. In a bundle, the bundle's own, whatever the name.
Assignment findAssignment(const Installation& installation, const std::string& name);

} // namespace warpwise
