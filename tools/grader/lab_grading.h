// Grades an answer to a lab, case by case. docs/labs.md has the rules.
#pragma once

#include "grader/check.h"

namespace warpwise {

/// Fills in the assessment. Without `scrutiny` it stops at the first case that fails.
void gradeLab(const Installation& installation, const Unit& unit, const Exercise& exercise, const fs::path& file,
              const Settings& settings, const Scrutiny* scrutiny, Assessment& assessment);

} // namespace warpwise
