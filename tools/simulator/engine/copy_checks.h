// The ways in which a copy or a memset goes wrong. Each check reports its finding, and throws if CUDA refuses the call.
#pragma once

#include "simulator/engine/copies.h"

namespace warpwise::engine {

// One end of a copy, in a region or in the host's ordinary memory.
struct End {
    Place place;
    machine::Region* region = nullptr;
    std::shared_ptr<std::vector<uint8_t>> staged{}; // ordinary memory that has been read already

    uint64_t address() const { return reinterpret_cast<uint64_t>(place.pointer); }
    uint64_t offset() const { return address() - region->base; }
    // Null for memory that only the host can reach.
    uint8_t* bytes() const { return region != nullptr ? region->data + offset() : staged ? staged->data() : nullptr; }
    uint64_t rowStart(uint64_t row, const Box& box) const {
        return row / box.height * place.slicePitch + row % box.height * place.rowPitch;
    }
    // The most that there is, if the numbers are too large to add up.
    uint64_t span(const Box& box) const {
        __extension__ using Wide = unsigned __int128;
        const Wide slices = Wide{box.depth - 1} * place.slicePitch;
        const Wide rows = Wide{box.height - 1} * place.rowPitch;
        return static_cast<uint64_t>(std::min<Wide>(std::min<Wide>(slices, UINT64_MAX) + rows + box.width, UINT64_MAX));
    }
    bool isOnlyOnDevice() const { return region != nullptr && !region->isOnHost(); }
    bool countsAsDevice() const { return region != nullptr && region->kind != machine::Region::Kind::pinned; }
};

End checkedEnd(Runtime& runtime, Place place, const Box& box, std::string_view role,
               cudaError_t badPitch = cudaErrorInvalidPitchValue);
void checkDirection(Runtime& runtime, const End& to, const End& from, cudaMemcpyKind kind);
// For an end in the host's ordinary memory.
void checkHostEnd(Runtime& runtime, const End& end, const Box& box, std::string_view role, const Capture& capture);
void checkFillValue(Runtime& runtime, int value);

// These come when the work runs.
bool wasFreedMeanwhile(Runtime& runtime, const End& end, const Work& work);
// The finding, if the copy took rows that have a pitch to lie one after another.
std::optional<checkers::Finding> ignoredPitch(Runtime& runtime, const End& end, const Box& box, const Work& work);

} // namespace warpwise::engine
