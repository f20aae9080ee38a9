#pragma once

#include <string>

#include "cli/student.h"
#include "grader/terminal.h"

namespace warpwise {

/// The next hint, which then counts as seen: first one about the last check's finding, then the lesson's in turn.
/// `again` is how to ask for another, such as "Press h".
std::string takeHint(const Student& student, const Unit& unit, const std::string& again, const Style& style);

} // namespace warpwise
