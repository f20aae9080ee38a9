// The names and texts of CUDA's errors.
#pragma once

#include <driver_types.h>

namespace warpwise::protocol {

struct ErrorText {
    cudaError_t error;
    const char* name;
    const char* text;
};

const ErrorText& textOf(cudaError_t error);

} // namespace warpwise::protocol
