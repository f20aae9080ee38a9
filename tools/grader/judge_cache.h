// Compiles an exercise's trials.cpp into the program that judges, once for each version of it.
#pragma once

#include "grader/compiler.h"

namespace warpwise {

/// Throws, with the compiler's words, if the trials do not compile.
fs::path judgeFor(const fs::path& trials, const Compiler& compiler);

} // namespace warpwise
