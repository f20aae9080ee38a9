// An exercise's variants.toml, and the exercise as it reads for one choice of its parameters. docs/variants.md
// describes the file.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

/// A value for each parameter.
struct Choices {
    auto operator<=>(const Choices&) const = default;

    /// Fit for a folder's name.
    std::string id() const;
    /// "k = 3, op = max"
    std::string words() const;

    std::string json;
};

bool hasVariants(const Unit& unit);
/// Whether this assignment's students get variants of it.
bool varies(const Assignment& assignment, const AssignedExercise& exercise);

/// Every combination. The first is the exercise as it stands. Throws std::runtime_error, with the file and line.
std::vector<Choices> variantsOf(const Unit& unit);

/// Where that variant lies under `store`, whether it has been made or not.
Unit variantIn(const fs::path& store, const Unit& unit, const Choices& choices);

/// Makes it there, unless it is up to date: a course of this one unit, with its solution and hidden trials. For a lab,
/// that runs the solution on each case.
Unit makeVariant(const Installation& installation, const fs::path& store, const Unit& unit, const Choices& choices);

} // namespace warpwise
