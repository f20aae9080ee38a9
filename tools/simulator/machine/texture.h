// Texture and surface objects, and how the hardware turns a coordinate into texels.
#pragma once

#include "simulator/ptx/types.h"

#include <array>
#include <map>

namespace warpwise::machine {

struct Texture {
    // In the runtime's order.
    enum class Edge : uint8_t { wrap, clamp, mirror, border };

    uint64_t address = 0;
    std::array<int64_t, 3> size{1, 1, 1}; // in texels; the last counts the layers or faces, if it has any
    uint64_t pitch = 0;
    ptx::Type channelType = ptx::Type::f32;
    unsigned channels = 1;

    bool isSurface = false;
    bool isLinearMemory = false; // which reads as zero past its ends
    bool filters = false;
    bool hasNormalisedCoordinates = false;
    bool readsNormalised = false;
    std::array<Edge, 3> edges{};
    std::array<uint32_t, 4> borderColour{};

    unsigned texelBytes() const { return channels * ptx::bytesOf(channelType); }
    uint64_t rowAddress(int64_t y, int64_t z) const { return address + static_cast<uint64_t>(z * size[1] + y) * pitch; }

    // The texel at or before the coordinate, and the next one's weight in 256ths.
    std::pair<int64_t, unsigned> texelAt(size_t axis, float coordinate, bool interpolates) const;
    // Nothing for the border.
    std::optional<int64_t> bringInside(size_t axis, int64_t texel) const;
};

// By handle.
using Textures = std::map<uint64_t, Texture>;

// The weights of eight texels, x first, from the far ones' on each axis. They add up to 256, as on an H100.
std::array<unsigned, 8> filterWeights(const std::array<unsigned, 3>& far);

} // namespace warpwise::machine
