// Starts a new lesson, exercise and solution as a copy of templates/exercise/.
#pragma once

#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

/// Takes "saxpy" or "40-saxpy", for the installation's course. Throws std::runtime_error if the name is unfit or taken.
Unit newUnit(const Installation& installation, const std::string& name);

/// Writes that unit.
Unit scaffoldUnit(const Installation& installation, const std::string& name);

} // namespace warpwise
