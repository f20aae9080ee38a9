// Records each line that each warp runs, with its accesses. A large launch is sampled: every block is recorded as it
// runs, within a budget, and is kept if it is among the first, is the last, or is where a mistake first showed.
#pragma once

#include "simulator/checkers/trace/arrays.h"
#include "simulator/checkers/trace/pipeline.h"

namespace warpwise::checkers::trace {

class Recorder : public machine::Observer {
public:
    // It must observe after the checkers that report to `findings`.
    Recorder(const machine::Launch& launch, const LaunchFindings& findings);

    void onBlockStart(const machine::Block& block) override;
    void onBlockEnd(const machine::Block& block) override;
    void onLaunchEnd(const machine::Launch&) override;
    void onStep(const machine::Warp& warp, machine::Site site) override;
    void onAccess(const machine::Access& access) override;
    void onFault(const machine::Fault& fault) override;
    void onUndefinedUse(machine::Site site, machine::ThreadId thread, const machine::Origin&, machine::Use) override;
    void onMaskMistake(const machine::MaskMistake& mistake) override;
    void onBarrier(const machine::Block& block, const machine::Barrier& barrier) override;
    void onProduct(const machine::Warp&, machine::Site site, const machine::MatrixProduct& product) override;
    void onTransferEnd(const machine::Transfer& transfer) override { pipeline_.noteEnd(transfer); }

    Launch finish();

private:
    struct Running {
        Block block;
        std::vector<uint64_t> warpWeights;
        uint64_t budgetOfWarp = 0;
        uint64_t barrierWeight = 0;
        std::map<int, Values> shared;
        bool hasMistake = false;
    };

    bool isNewMistake(Running& running);
    // The step that the current instruction belongs to. Null once its warp's budget is spent, unless it `insists`.
    LineStep* step(uint64_t weight, bool insists);
    void addBarrier(const machine::Block& block, std::span<const machine::BarrierParty> parties);
    void close(Running& running, bool isLast);

    const machine::Launch& launch_;
    const LaunchFindings& findings_;
    Arrays arrays_;
    FootprintRecorder footprint_{FootprintRecorder::Coverage::everyAccess};
    PipelineRecorder pipeline_;
    Launch trace_;
    std::map<uint64_t, Running> running_;
    size_t mistakesSeen_ = 0;
    unsigned blocksKeptForMistakes_ = 0;

    const machine::Warp* warp_ = nullptr;
    Running* current_ = nullptr;
    machine::Site site_;
    machine::LaneMask lanes_ = 0;
};

} // namespace warpwise::checkers::trace
