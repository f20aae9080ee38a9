// Proves that a loop never ends: at its last branch, all that decides its future is as it was in an earlier turn.
//
// If that is only registers, nothing can help. If the loop also reads memory, the proof holds while memory stays the
// same, and the launch is stuck once every thread is in such a cycle or waits for one that is. Comparing states is
// slow, so the detector is on only for a short while, ever more rarely, and only once no block has started or ended for
// long.
#pragma once

#include "simulator/machine/events.h"
#include "simulator/machine/loops.h"

namespace warpwise::machine {

struct Cluster;

class CycleDetector : public Observer {
public:
    explicit CycleDetector(Launch& launch) : launch_(launch) {}

    bool isOn() const { return isOn_; }
    void count(uint64_t steps) {
        steps_ += steps;
        if (steps_ >= nextSwitch_) toggle();
    }
    void noteProgress();
    // Something outside the launch may have changed memory.
    void forget() { warps_.clear(); }

    // The lanes go round again. True if they will do so until another thread acts, and throws if they always will.
    bool onTurn(Warp& warp, const Op& branch, LaneMask lanes);
    bool isStuck(const Cluster& cluster) const;
    // A thread of a stuck cluster, and the start of its loop.
    std::pair<ThreadId, Site> witnessIn(const Cluster& cluster) const;

    // A store of what is there already is no change.
    void onAccess(const Access& access) override;

private:
    static constexpr uint64_t stepsBeforeFirstLook = 4'000'000;

    // Brent's method: the state is saved at turns 1, 2, 4 and so on, and each turn is compared with that.
    struct Snapshot {
        Site loop;
        std::vector<uint64_t> state{};
        uint64_t turns = 0;
    };
    struct Record {
        std::vector<Snapshot> snapshots;
        uint64_t changes = 0; // the rest holds while the launch's count is this
        LaneMask looping = 0;
        LaneMask cycling = 0;
        Site loop;
    };

    void toggle();
    uint64_t changes() const;
    void readState(const Warp& warp, const Loop& loop, LaneMask lanes);

    Launch& launch_;
    bool isOn_ = false;
    uint64_t steps_ = 0;
    uint64_t nextSwitch_ = stepsBeforeFirstLook;
    std::map<unsigned, Record> warps_; // by slot
    std::vector<uint64_t> state_;
};

} // namespace warpwise::machine
