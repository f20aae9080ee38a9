// The judging process's line to the grader, which is its standard input.
#pragma once

#include "trial/wire.h"

namespace trial::detail {

/// Ends this process if the grader has seen enough.
wire::Answer ask(const wire::Request& request);

/// The student's code failed.
[[noreturn]] void fail(const wire::Failure& failure);

} // namespace trial::detail
