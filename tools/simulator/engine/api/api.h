// What every file of entry points starts with. The toolkit's own declarations check each signature.
#pragma once

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include "simulator/engine/runtime.h"

// For the entry points that the toolkit's public header does not declare.
#define EXPORTED extern "C" __attribute__((visibility("default")))

EXPORTED void warpwiseUnsupported(const char* name);

namespace warpwise::engine {

// The place for a call's result, which must not be null.
template <class T>
T& result(T* pointer) {
    require(pointer != nullptr);
    return *pointer;
}

// For a call that is only a hint to a real GPU.
inline cudaError_t accept(const char* name) {
    return call(name, [](Runtime&) {});
}

} // namespace warpwise::engine
