// Copies and memsets of one, two or three dimensions.
#pragma once

#include "simulator/engine/runtime.h"

namespace warpwise::engine {

struct Box {
    uint64_t width = 0; // in bytes
    uint64_t height = 1;
    uint64_t depth = 1;
};

struct Place {
    const void* pointer = nullptr;
    uint64_t rowPitch = 0;
    uint64_t slicePitch = 0;
};

// Without a stream, these are the calls that have no "Async" in their name.
void queueCopy(Runtime& runtime, Place to, Place from, Box box, cudaMemcpyKind kind,
               std::optional<cudaStream_t> stream = {});
void queueFill(Runtime& runtime, Place to, int value, Box box, std::optional<cudaStream_t> stream = {},
               unsigned valueBytes = 1);

// Reports the copy as a mistake, and makes the call return the error.
[[noreturn]] void refuseCopy(Runtime& runtime, std::string message, std::string advice,
                             cudaError_t error = cudaErrorInvalidValue);

} // namespace warpwise::engine
