// A race, and the finding that explains it.
#pragma once

#include "checkers/finding.h"

namespace warpwise::checkers {

struct RaceSide {
    std::optional<machine::ThreadId> thread; // unknown for one of several readers
    machine::LocationId location = machine::noLocation;
    bool writes = false;
    bool isAtomic = false;
};

struct Race {
    RaceSide earlier;
    RaceSide later;
    const machine::Region* region = nullptr;
    uint32_t offset = 0;
    unsigned size = 0;
    bool kernelUsesAtomics = false;
    bool sameValue = false; // both store it

    // A plain read of what only atomics change, and a flag that all set alike, are common and often meant.
    bool isTolerated() const {
        const auto readsAnAtomic = [](const RaceSide& reader, const RaceSide& writer) {
            return !reader.writes && writer.isAtomic;
        };
        return sameValue || readsAnAtomic(earlier, later) || readsAnAtomic(later, earlier);
    }
};

Finding wordRace(const machine::Launch& launch, const Race& race);

} // namespace warpwise::checkers
