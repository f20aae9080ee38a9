#include "simulator/machine/texture.h"

#include <algorithm>
#include <cmath>

namespace warpwise::machine {

std::pair<int64_t, unsigned> Texture::texelAt(size_t axis, float coordinate, bool interpolates) const {
    constexpr double normalisedSteps = 0x1p21; // the precision that the hardware keeps
    constexpr double farAway = 0x1p40;
    double place = std::isnan(coordinate) ? 0 : coordinate;
    if (hasNormalisedCoordinates)
        place = std::floor(place * normalisedSteps) / normalisedSteps * static_cast<double>(size[axis]);
    place = std::clamp(place, -farAway, farAway);
    if (!interpolates) return {static_cast<int64_t>(std::floor(place)), 0};
    const auto fixed = static_cast<int64_t>(std::floor((place - 0.5) * 256 + 0.5));
    return {fixed >> 8, fixed & 255};
}

std::optional<int64_t> Texture::bringInside(size_t axis, int64_t texel) const {
    const int64_t count = size[axis];
    if (texel >= 0 && texel < count) return texel;
    if (edges[axis] == Edge::border || isLinearMemory) return std::nullopt;
    if (edges[axis] == Edge::clamp || !hasNormalisedCoordinates) return std::clamp<int64_t>(texel, 0, count - 1);
    const int64_t inPair = (texel % (2 * count) + 2 * count) % (2 * count);
    return edges[axis] == Edge::mirror && inPair >= count ? 2 * count - 1 - inPair : inPair % count;
}

std::array<unsigned, 8> filterWeights(const std::array<unsigned, 3>& far) {
    std::array<unsigned, 8> weights{};
    for (const size_t z : {0, 1}) {
        const unsigned plane = z == 0 ? 256 - far[2] : far[2];
        const unsigned right = (plane * far[0] + 128) / 256;
        const unsigned left = plane - right;
        weights[4 * z + 2] = (left * far[1] + 127) / 256;
        weights[4 * z + 3] = (right * far[1] + 128) / 256;
        weights[4 * z] = left - weights[4 * z + 2];
        weights[4 * z + 1] = right - weights[4 * z + 3];
    }
    return weights;
}

} // namespace warpwise::machine
