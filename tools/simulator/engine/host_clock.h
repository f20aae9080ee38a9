// Catches a host clock that is read on both sides of a launch with no wait between, and so times only the queueing.
#pragma once

#include "simulator/engine/host.h"

namespace warpwise::engine {

class Runtime;

class HostClock {
public:
    explicit HostClock(Runtime& runtime) : runtime_(runtime) {}

    // `number` counts the program's readings from 1.
    void onReading(uint64_t number);
    void onCall(std::string_view name);
    void report();

private:
    struct Suspect {
        HostTrace reading;
        HostTrace launch;
        std::string kernel;
        bool mayStartATimer = false;
    };

    Runtime& runtime_;
    bool hasLaunchedSinceReading_ = false;
    bool hasWaited_ = false;
    std::optional<Suspect> suspect_;
};

} // namespace warpwise::engine
