// Spreads the blocks of a long launch over the cores, with exactly the results of running them in order.
//
// Workers, which are copies of this process with all its checkers, each take a share of the later blocks. Their work
// counts only if none of them found anything, and no share wrote what another touched. Otherwise it is thrown away,
// and this process runs those blocks itself, as if there had been no workers.
#pragma once

#include "simulator/checkers/activity.h"
#include "simulator/checkers/footprint.h"
#include "simulator/engine/runtime.h"
#include "simulator/engine/worker.h"

#include <chrono>
#include <deque>

namespace warpwise::engine {

class Spreader {
public:
    Spreader(Runtime& runtime, machine::Launch& launch, const checkers::LaunchFindings& findings,
             checkers::ActivityCounter& activity);

    // An exception must not carry a worker out of its launch.
    ~Spreader() { goOnAlone(); }
    Spreader(const Spreader&) = delete;
    Spreader& operator=(const Spreader&) = delete;

    // For LaunchOptions::nextBlock.
    uint64_t nextBlock(uint64_t inOrder);
    // Call when the launch has ended. In a worker it does not return.
    void finish(const machine::Outcome& outcome);

    bool isWorker() const { return stage_ == Stage::worker; }
    uint64_t blocksRunByWorkers() const { return blocksRunByWorkers_; }

private:
    using Time = std::chrono::steady_clock;
    enum class Stage : uint8_t { timing, parent, worker, alone };

    // What a worker sends.
    struct Share {
        checkers::Activity activity;
        uint64_t steps = 0;
        std::vector<checkers::Marks> touched;
        std::vector<const std::byte*> stored; // the extent of each of those that it wrote
    };

    bool blocksAreIndependent() const;
    uint64_t sharesWorthMaking(uint64_t blocksDone);
    uint64_t startWorkers(uint64_t first, uint64_t shares);
    void sendShare(Worker& worker) const;
    static Share receiveShare(Worker& worker);
    bool waitForWorkers();
    bool adoptShares();
    void adopt(const Share& share);
    void goOnAlone();

    Runtime& runtime_;
    machine::Launch& launch_;
    const checkers::LaunchFindings& findings_;
    checkers::ActivityCounter& activity_;
    const uint64_t blocks_;

    Stage stage_ = Stage::timing;
    std::optional<Time::time_point> firstBlockEnded_;
    Time::time_point shareStarted_;
    uint64_t endOfShare_ = 0;
    uint64_t stepsBeforeShare_ = 0;

    size_t arraysBeforeShare_ = 0;
    uint64_t blocksRunByWorkers_ = 0;
    checkers::FootprintRecorder footprint_{checkers::FootprintRecorder::Scope::everyAccess};
    std::deque<Worker> workers_;
};

} // namespace warpwise::engine
