// CUDA arrays, as copies and textures see them.
#pragma once

#include "simulator/engine/copies.h"

namespace warpwise::engine {

const CudaArray& arrayOf(Runtime& runtime, const void* handle);

// Refuses a format that no array or texture can have.
machine::Texture textureWithFormat(const cudaChannelFormatDesc& format);

// One end of a copy. `corner.x` counts bytes. Refuses a box that does not fit.
Place placeInArray(Runtime& runtime, const void* handle, cudaPos corner, Box box);

} // namespace warpwise::engine
