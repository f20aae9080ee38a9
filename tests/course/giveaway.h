// A lesson's folder goes into students' bundles and into a book without solutions, so it must hold no answer.
#pragma once

#include "grader/course/course.h"

namespace warpwise::testing {

/// No file of this lesson, or of an earlier one, has most of the lines that the exercise leaves to the student.
void checkNoGiveaway(const Unit& unit);

} // namespace warpwise::testing
