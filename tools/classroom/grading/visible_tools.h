// What a confined compiler must see of this machine.
#pragma once

#include "base/sandbox/confinement.h"
#include "grader/installation.h"

namespace warpwise {

/// The program that does the work. The one that set-up chose may be a script that starts it from another folder.
fs::path nvccBehind(const Installation& installation);
fs::path compilerBehind(const Installation& installation);

/// All of a confinement but its level and its user.
Confinement describeMachine(const Installation& installation);

} // namespace warpwise
