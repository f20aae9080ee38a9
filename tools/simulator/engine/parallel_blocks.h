// Spreads the blocks of a long launch over the cores, with exactly the results of running them in order.
//
// Workers are threads that share the kernel's code and the bytes of global memory. Each has its own checkers, and takes
// the next few blocks whenever it is free. Their work counts only if none of them found anything, and none wrote what
// another touched. Otherwise it is undone, and the launch goes on in order as if there had been no workers.
#pragma once

#include "report/engine_settings.h"
#include "simulator/checkers/activity.h"
#include "simulator/checkers/finding.h"
#include "simulator/checkers/footprint.h"

#include <chrono>

namespace warpwise::engine {

class ParallelBlocks {
public:
    static constexpr uint64_t fewestBlocks = 4;

    // Before the launch runs, with the options that it will have.
    ParallelBlocks(machine::Launch& launch, const checkers::LaunchFindings& findings,
                   checkers::ActivityCounter& activity, const EngineSettings& settings, machine::LaunchOptions options);

    // For LaunchOptions::nextBlock.
    uint64_t nextBlock(uint64_t inOrder);
    uint64_t blocksRunByWorkers() const { return blocksRunByWorkers_; }

private:
    using Time = std::chrono::steady_clock;
    struct Shared;
    struct Worker;

    // Nothing while it is too early to tell.
    std::optional<bool> isWorthSpreading(uint64_t blocksDone);
    bool runOnWorkers(uint64_t firstBlock);
    bool keptApart(const std::deque<Worker>& workers) const;
    void adopt(const Worker& worker);

    machine::Launch& launch_;
    const checkers::LaunchFindings& findings_;
    checkers::ActivityCounter& activity_;
    const EngineSettings& settings_;
    const machine::LaunchOptions options_;
    const uint64_t blocks_;
    checkers::FootprintRecorder firstBlocks_{checkers::FootprintRecorder::Coverage::everyAccess};
    bool hasDecided_ = false;
    std::optional<Time::time_point> firstBlockEnded_;
    uint64_t blocksRunByWorkers_ = 0;
};

} // namespace warpwise::engine
