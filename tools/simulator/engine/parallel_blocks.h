// Spreads the blocks of a long launch over the cores, with exactly the results of running them in order.
//
// The first blocks run in order, and show how the kernel shares each array. Workers are threads that share the kernel's
// code and the bytes of global memory. Each has its own checkers, and takes the next few blocks whenever it is free.
// Their work counts only if none of them found anything, and none changed what another touched. Otherwise it is undone,
// and the launch goes on in order as if there had been no workers.
#pragma once

#include "report/engine_settings.h"
#include "simulator/checkers/activity.h"
#include "simulator/checkers/cost.h"
#include "simulator/checkers/finding.h"
#include "simulator/checkers/footprint.h"
#include "simulator/engine/thread_pool.h"
#include "simulator/engine/undo_log.h"

#include <chrono>

namespace warpwise::engine {

// What the observers of a launch, or of a worker, have added up.
struct Tallies {
    explicit Tallies(checkers::FootprintRecorder::Coverage coverage) : footprint(coverage) {}

    checkers::ActivityCounter activity;
    checkers::CostCounter costs;
    checkers::FootprintRecorder footprint;
};

// What lasts from one launch to the next.
struct Spreading {
    struct Experience {
        bool isIrregular = false; // its first blocks have misled
        uint64_t failures = 0;
        uint64_t launchesToSkip = 0;
    };

    std::map<const machine::Kernel*, Experience> kernels;
    UndoLog::Slabs undoSlabs;
    ThreadPool threads;
};

class ParallelBlocks {
public:
    static constexpr uint64_t fewestBlocks = 3;

    // Before the launch runs. It has no findings if it only counts costs.
    ParallelBlocks(machine::Launch& launch, const checkers::LaunchFindings* findings, Tallies& tallies,
                   const EngineSettings& settings, Spreading& spreading, std::function<bool(uint64_t)> keepGoing);

    // For LaunchOptions::nextBlock.
    uint64_t nextBlock(uint64_t inOrder);
    uint64_t blocksRunByWorkers() const { return blocksRunByWorkers_; }

private:
    using Time = std::chrono::steady_clock;
    struct Shared;
    struct Worker;
    using Workers = std::vector<std::unique_ptr<Worker>>;
    enum class Attempt : uint8_t { done, misled, failed };

    // Nothing while it is too early to tell.
    std::optional<bool> isWorthSpreading(uint64_t blocksDone) const;
    bool spread(uint64_t firstBlock);
    Attempt runOnWorkers(uint64_t firstBlock, bool trustsFirstBlocks);
    void runAll(Workers& workers, Shared& shared);
    void adopt(Worker& worker);

    machine::Launch& launch_;
    const checkers::LaunchFindings* findings_;
    Tallies& tallies_;
    const EngineSettings& settings_;
    Spreading& spreading_;
    const std::function<bool(uint64_t)> keepGoing_;
    const uint64_t blocks_;
    checkers::Claims firstBlocks_;
    bool hasDecided_ = false;
    Time::time_point startedAt_;
    uint64_t blocksRunByWorkers_ = 0;
};

} // namespace warpwise::engine
