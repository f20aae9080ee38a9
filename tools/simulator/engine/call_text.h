// What only the source can tell of a call to the runtime. When in doubt, each answers no.
#pragma once

#include "simulator/ir/source_map.h"

namespace warpwise::engine {

// Whether the call is a statement of its own, so that nothing reads the error that it returns.
bool isAnswerDiscarded(const ir::SourceMap::Text& text, std::string_view function);
// Whether its second argument is a floating-point number as written, such as 1.0f.
bool passesFloatSecond(const ir::SourceMap::Text& text, std::string_view function);

} // namespace warpwise::engine
