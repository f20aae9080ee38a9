// Counts what a launch did, so that a grader can tell whether it used what a lesson teaches.
#pragma once

#include "simulator/machine/events.h"

namespace warpwise::checkers {

struct Activity {
    uint64_t storingThreads = 0, mostStoresByAThread = 0;
    std::array<uint64_t, 3> global{}, shared{}; // by AccessKind
    uint64_t constantLoads = 0, compareAndSwaps = 0, barriers = 0, shuffles = 0;
    uint64_t loadedBytes = 0;
    uint64_t bytesStoredOnHost = 0, bytesLoadedFromHost = 0; // in pinned and managed memory
};

class ActivityCounter : public machine::Observer {
public:
    void onBlockStart(const machine::Block& block) override;
    void onBlockEnd(const machine::Block& block) override;
    void onAccess(const machine::Access& access) override;
    void onBarrier(const machine::Block&, std::span<const machine::BarrierParty>, bool) override {
        activity_.barriers++;
    }
    void onShuffle(machine::Site) override { activity_.shuffles++; }

    const Activity& activity() const { return activity_; }
    // For blocks that another process runs.
    void startAfresh() { activity_ = {}; }
    void add(const Activity& other);

private:
    struct Stores {
        uint32_t byEveryLane = 0;
        machine::LaneMask lanesWithMore = 0;
        machine::Lanes<uint32_t> more{};
    };

    Activity activity_;
    std::vector<Stores> stores_; // by warp slot
};

} // namespace warpwise::checkers
