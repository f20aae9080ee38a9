// The grammar that modules and function bodies share: variables and literals.
#pragma once

#include "simulator/ptx/lexer.h"
#include "simulator/ptx/module.h"

namespace warpwise::ptx {

// The directives before a variable's name, such as ".shared .align 4 .b8".
Variable parseVariableType(Lexer& lexer);
// The name, with any array bounds and initial value.
Variable parseDeclarator(Lexer& lexer, const Variable& type);
Operand parseLiteral(Lexer& lexer);

} // namespace warpwise::ptx
