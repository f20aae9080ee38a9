// From the addresses of a warp's lanes to places in regions, with a Fault for each lane that strays.
#pragma once

#include "machine/launch.h"

namespace warpwise::machine::ops {

// The array that an address belongs to, and where a region holds it.
struct Window {
    Region* region = nullptr;
    const Description* description = nullptr;
    uint64_t start = 0; // the address of its first byte
    uint64_t size = 0;
    uint32_t offset = 0;     // of that byte in the region, for lane 0
    uint32_t laneStride = 0; // local memory has a copy for each lane

    bool holds(uint64_t at, unsigned bytes) const { return size >= bytes && at - start <= size - bytes; }
};

Window windowOf(Warp& warp, const Op& op, uint64_t at);
// Ends the launch where a GPU would notice. A near miss goes unnoticed there, so the kernel goes on.
void reportFault(Warp& warp, const Op& op, unsigned lane, uint64_t at, unsigned size);

// Splits one instruction into an Access for each region, and tells the observers of each. Usually there is one.
class Accesses {
public:
    Accesses(Warp& warp, const Op& op, unsigned size, const void* stored = nullptr);

    const Access* next();
    LaneMask faulted() const { return faulted_; }
    const Window& window() const { return window_; }

private:
    void selectLanes(unsigned leader);

    Warp& warp_;
    const Op& op_;
    LaneMask left_;
    LaneMask faulted_ = 0;
    Window window_;
    Access access_;
};

// The doubt of a value that a lane loads from `offset` in the window's region.
Doubt doubtOfMemory(Warp& warp, const Op& op, const Window& window, unsigned lane, uint32_t offset, unsigned size);

} // namespace warpwise::machine::ops
