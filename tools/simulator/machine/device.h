// The simulated GPU: its limits, and the state that outlives a launch.
#pragma once

#include "simulator/machine/memory.h"

namespace warpwise::machine {

// Those of compute capability 7.5, but for the memory and the budget.
namespace limits {
constexpr unsigned blocksPerMultiprocessor = 16;
constexpr unsigned threadsPerBlock = 1024;
constexpr unsigned sharedBytesPerBlock = 48 * 1024;
constexpr unsigned sharedBytesPerMultiprocessor = 64 * 1024;
constexpr unsigned localBytesPerThread = 512 * 1024;
constexpr unsigned callDepth = 1024;
constexpr uint64_t memoryBytes = uint64_t{1} << 32; // so an offset in a region has 32 bits
constexpr uint64_t printedBytes = uint64_t{64} << 20;
// Steps that may pass while no block finishes. One step is about the work of one instruction for one warp.
constexpr uint64_t steps = 1'000'000'000;
} // namespace limits

struct Device {
    // A trial may choose others, to find out an answer that is right on this device alone.
    unsigned multiprocessors = 40;
    unsigned threadsPerMultiprocessor = 1024;

    AddressSpace memory;
    SourceMap sources;
    bool showsEveryLine = false; // for a trace: code stays as -G wrote it, and observers hear of each step
    uint64_t steps = 0;          // all that it has run, which is also its clock
    uint64_t latestShape = 0;
    uint64_t heapLimit = uint64_t{8} << 20;
    uint64_t heapInUse = 0;
    std::map<uint64_t, uint64_t> hostStandIns; // where the host's copy of each __device__ variable starts and ends
    // Shared and local regions that finished blocks have handed back, by kind and size.
    std::multimap<std::pair<Region::Kind, uint64_t>, Region*> spareRegions;

    Region& borrow(Region::Kind kind, uint64_t size) {
        auto spare = spareRegions.extract({kind, size});
        return spare ? *spare.mapped() : memory.createUnlisted(kind, size);
    }
    void giveBack(Region& region) { spareRegions.insert({{region.kind, region.size}, &region}); }
};

} // namespace warpwise::machine
