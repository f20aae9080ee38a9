// Compiles an exercise's trials.cpp into the program that judges, once for each version of it.
#pragma once

#include <memory>

#include "base/scratch.h"
#include "grader/installation.h"

namespace warpwise {

struct Judge {
    fs::path program;
    std::shared_ptr<Scratch> folder{}; ///< Holds a judge that was only just compiled, out of any submission's sight.
};

/// Throws, with the compiler's words, if the trials do not compile.
Judge judgeFor(const fs::path& trials, const Installation& installation);

} // namespace warpwise
