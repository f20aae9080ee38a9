// From a client's message to the function in api/ that serves it.
#pragma once

#include "simulator/engine/runtime.h"

namespace warpwise::engine {

// `call` has a CallId, a Caller and the arguments. Throws only Stopped.
cudaError_t dispatch(Runtime& runtime, std::string_view call);

} // namespace warpwise::engine
