// What `make grade` shares with the commands that spread it over a cluster.
#pragma once

#include "classroom/grading/class_plan.h"

namespace warpwise {

/// From make's variables. Throws std::runtime_error for one that is missing or makes no sense.
ClassRequest classRequestFromOptions();

/// Writes the results and says what they are. The caller holds the folder's lock. Returns the exit status.
int finishGrading(const ClassPlan& plan);

/// Has Slurm's jobs grade what is left and write the results. Returns the exit status.
int gradeOnSlurm(const ClassPlan& plan);

} // namespace warpwise
