// The judging process's line to the grader, which is its standard input.
#pragma once

#include "trial/wire.h"

namespace trial::detail {

/// Ends the case, or this process, if the grader has seen enough.
wire::Answer ask(const wire::Request& request);

/// The student's code failed. This returns only if the grader wants the rest of the case, to work out a mark.
void fail(const wire::Failure& failure);

} // namespace trial::detail
