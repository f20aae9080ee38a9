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

/// Data that reached the host before a trial's function returned.
struct Fetch {
    long long bytes = 0;
    bool isCopy = true;        ///< Otherwise a kernel left it in pinned or managed memory.
    bool precedesWork = false; ///< The host went on to launch a kernel, or to copy something to the device.
};

struct SimulatorLog {
    /// One of the counts in course/vocabulary.h, of one kernel's launches or of all. Throws for any other name.
    long long count(const std::string& name, const std::string& kernel = "") const;

    std::vector<Finding> findings;
    std::vector<Launch> launches;
    std::vector<DevicePrint> prints;
    Counts hostCounts; ///< "calls.cudaMalloc", "bytes.to-host" and so on.
    std::vector<Fetch> fetches;
    std::set<std::string> truncated;
    bool hasReturned = false;
    bool interruptedKernel = false; ///< The clock ran out while a kernel was running.
    bool askedForTime = false;
    std::string progress; ///< The latest word of a long kernel.
    std::string failure;
    std::string trace; ///< As JSON.
    std::vector<Location> tracePlaces;
};

} // namespace warpwise
