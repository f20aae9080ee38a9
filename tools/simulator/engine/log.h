// Writes the records that docs/simulator-protocol.md describes.
#pragma once

#include "simulator/checkers/activity.h"
#include "simulator/checkers/cost.h"
#include "simulator/checkers/finding.h"
#include "simulator/engine/settings.h"

#include <set>

namespace warpwise::engine {

struct LaunchRecord {
    uint64_t id = 0;
    const machine::LaunchRequest* request = nullptr;
    uint32_t stream = 0;
    machine::LocationId location = machine::noLocation;
    checkers::Activity activity;
    const checkers::CostCounter* costs = nullptr;
    uint64_t blocksRunByWorkers = 0;
};

struct CopyRecord {
    bool fromDevice = false, toDevice = false;
    uint64_t bytes = 0;
    bool isAsync = false;
    uint32_t stream = 0;
    bool pinned = false;
    bool kernelWrote = false;
};

class Log {
public:
    Log(const Settings& settings, const machine::SourceMap& sources);

    void finding(checkers::Finding finding);
    // A finding that the program may yet dispel. Later ones wait behind it, since it would be their cause.
    void suspect(checkers::Finding finding);
    void dropSuspicions();
    void confirmSuspicions();
    bool hasErrors() const { return hasErrors_; }

    void launch(const LaunchRecord& record);
    void print(uint64_t launch, machine::Dim3 block, machine::Dim3 thread, const std::string& text);
    void copy(const CopyRecord& record);
    void allocation(std::string_view memory, uint64_t bytes);
    void calls(const std::map<std::string_view, uint64_t>& counts);
    void concurrency(uint64_t overlaps, uint64_t hostThreads);
    void returned(uint64_t unfinishedLaunches);
    bool hasReturned() const { return written_.contains("returned"); }
    void interruptedKernel();
    void timing();
    void progress(const std::string& kernel, uint64_t blocksDone, uint64_t blocks);
    void trace(const std::string& record);
    void failure(const std::string& message);

private:
    struct Held {
        checkers::Finding finding;
        bool isSuspicion = false;
    };

    void release(bool withSuspicions);
    void writeFinding(const checkers::Finding& finding);
    bool admits(std::string_view type);
    void writeLine(const std::string& line) const;

    const Settings& settings_;
    const machine::SourceMap& sources_;
    int file_ = -1;
    std::vector<Held> held_;
    std::set<std::tuple<checkers::Kind, bool, std::vector<machine::LocationId>>> reported_;
    std::map<std::string_view, uint64_t> written_;
    bool hasErrors_ = false;
};

} // namespace warpwise::engine
