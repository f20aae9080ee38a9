// What is known of the host's own memory, which CUDA itself never checks.
#pragma once

#include <cstddef>
#include <optional>

namespace warpwise::engine {

// The size that malloc or new was asked for, if the pointer is the start of a block and is still remembered.
std::optional<size_t> sizeOfHeapBlock(const void* pointer);
// For a pointer into this thread's stack: the bytes from there to the end of its function's frame.
std::optional<size_t> roomInStackFrame(const void* pointer);

} // namespace warpwise::engine
