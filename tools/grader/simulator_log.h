// What the simulator recorded of one run: see docs/simulator-protocol.md.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "grader/report.h"

namespace warpwise {

struct DevicePrint {
    int launch = 0;
    Dimensions block{};
    Dimensions thread{};
    std::string text;
};

struct SimulatorLog {
    /// One of the counts in course/vocabulary.h, of one kernel's launches or of all. Throws for any other name.
    long long count(const std::string& name, const std::string& kernel = "") const;

    std::vector<Finding> findings;
    std::vector<Launch> launches;
    std::vector<DevicePrint> prints;
    Counts hostCounts; ///< "calls.cudaMalloc", "bytes.to-host" and so on.
    std::set<std::string> truncated;
    bool askedForTime = false;
    std::string progress; ///< The latest word of a long kernel.
    std::string failure;
    std::string trace; ///< As JSON.
    std::vector<Location> tracePlaces;
};

} // namespace warpwise
