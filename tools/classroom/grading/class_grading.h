// The second third of `make grade`: grades answers side by side, and stores each record as soon as it is there.
#pragma once

#include "classroom/grading/class_plan.h"

namespace warpwise {

/// Shows its progress on standard output. Throws std::runtime_error, before any answer runs, if no confinement that
/// the request allows works here. With no tasks it does nothing.
void gradeTasks(const ClassPlan& plan, const std::vector<Task>& tasks);

} // namespace warpwise
