// Where the host's code was when it made a call.
#pragma once

#include "simulator/machine/source_map.h"

#include <array>

namespace warpwise::engine {

class HostTrace {
public:
    // Cheap: it notes only addresses. Works inside a signal handler too.
    static HostTrace capture();

    // The innermost line of the user's own code, past the toolkit's wrappers.
    machine::LocationId location(machine::SourceMap& sources) const;

private:
    std::array<uintptr_t, 28> frames_{};
    unsigned count_ = 0;
};

} // namespace warpwise::engine
