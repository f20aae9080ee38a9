// PTX text to a Module. Both functions throw SyntaxError, and neither judges what an instruction means.
#pragma once

#include "simulator/ptx/module.h"

namespace warpwise::ptx {

Module parseModule(std::string_view text);
Body parseBody(const Function& function);

} // namespace warpwise::ptx
