// Where an assignment and its exercises are. This is all that `make submit` reads of one, so that a student needs
// none of the libraries behind dates and marks.
#pragma once

#include <string>
#include <vector>

#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

class Table;

/// assignments/NAME, whether it exists or not. Throws std::runtime_error for a name that is unfit for a folder.
fs::path folderOfAssignment(const Installation& installation, const std::string& name);

/// Whether this checkout is one that `make assign` packed.
bool isBundle(const Installation& installation);

/// The assignment.toml that `make assign NAME=name` wrote. In a bundle, the bundle's own, whatever the name.
fs::path fileOfAssignment(const Installation& installation, const std::string& name);

/// The `name` of an assignment.toml in `folder`, or else that folder's.
std::string assignmentNameOf(const Table& table, const fs::path& folder);

/// What one of the [[exercises]] of an assignment.toml in `folder` names.
Unit unitOf(const Table& table, const Installation& installation, const fs::path& folder);

struct AssignedUnits {
    std::string assignment;
    std::vector<Unit> units;
};

/// From the file that fileOfAssignment finds. Its other keys are not checked.
AssignedUnits findAssignedUnits(const Installation& installation, const std::string& name);

} // namespace warpwise
