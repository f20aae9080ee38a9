// The part of the self-check that proves an exercise's partial credit.
#pragma once

#include "grader/course/course.h"

namespace warpwise::testing {

/// With the default shares: a stray line costs little, the method with a slip beats every answer without the method,
/// and neither the skeleton nor the expected text earns anything.
void checkOrderOfMarks(const Unit& unit, const std::vector<fs::path>& wrongAnswers);

} // namespace warpwise::testing
