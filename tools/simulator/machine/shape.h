// How the addresses of a whole warp lie in relation to each other. An instruction mostly repeats its shape, warp after
// warp, and one comparison with the last then stands for the checks of 32 lanes.
#pragma once

#include "simulator/machine/lanes.h"

#include <algorithm>

namespace warpwise::machine {

struct Shape {
    alignas(cacheLine) Lanes<uint64_t> fromLaneZero{};
    Lanes<uint32_t> fromLowest{};
    uint64_t span = 0;   // in bytes, from the lowest address to the end of the highest lane's value
    uint64_t id = 0;     // new with each shape that the device learns
    unsigned run = 0;    // as in Access
    uint32_t misses = 0; // since it was last repeated

    bool fits(const uint64_t* addresses) const {
        uint64_t differences = 0;
        for (unsigned i = 0; i < warpSize; i++) differences |= (addresses[i] - addresses[0]) ^ fromLaneZero[i];
        return differences == 0;
    }

    // From an access whose lanes all lie, aligned, in one region. Ever more rarely, if they jump about.
    void learn(const Lanes<uint32_t>& offsets, unsigned size, unsigned lanesInRun, uint64_t& latestId) {
        if (!std::has_single_bit(++misses)) return;
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        for (const uint32_t offset : offsets) {
            lowest = std::min(lowest, offset);
            highest = std::max(highest, offset);
        }
        for (unsigned i = 0; i < warpSize; i++) {
            fromLaneZero[i] = uint64_t{offsets[i]} - offsets[0];
            fromLowest[i] = offsets[i] - lowest;
        }
        span = uint64_t{highest} - lowest + size;
        run = lanesInRun;
        id = ++latestId;
    }
};

} // namespace warpwise::machine
