// Which of a class's answers a person should look at, since they may be copies.
#pragma once

#include "classroom/results/class_marks.h"

namespace warpwise {

std::vector<Flag> flagsFor(const ClassPlan& plan, const ClassMarks& marks);

Notice noticeOfFlag(const Flag& flag, const ClassMarks& marks);

} // namespace warpwise
