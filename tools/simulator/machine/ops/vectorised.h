// The opcodes that have a Handler for all lanes at once.
#pragma once

#include "simulator/machine/program.h"

namespace warpwise::machine::ops {

using HandlerTable = std::map<std::string, Handler, std::less<>>;

const HandlerTable& vectorisedHandlers();
// Null for an opcode that has none.
Handler vectorised(std::string_view opcode);

// Makes an Op whose second input is this constant shift, if that can stand for its multiplication or division.
void useShift(Op& op, uint64_t secondInput);

} // namespace warpwise::machine::ops
