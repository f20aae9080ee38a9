// Finds the functions that an exercise asks for in a compiled submission, and makes them callable.
#pragma once

#include <variant>

#include "grader/compiler.h"

namespace warpwise {

/// The student's function with this signature, or a finding that shows the one expected.
std::variant<Symbol, Finding> findFunction(const Compiler& compiler, const Build& build, const Signature& signature);

/// The command that runs the function once, when the files of a trial's Call and Result are added to it.
Arguments commandToCall(const Compiler& compiler, const Build& build, const Signature& signature, const Symbol& symbol);

} // namespace warpwise
