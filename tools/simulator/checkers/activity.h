// Counts what a launch did, so that a grader can tell whether it used what a lesson teaches.
#pragma once

#include "report/counts.h"
#include "simulator/machine/events.h"

namespace warpwise::checkers {

class ActivityCounter : public machine::Observer {
public:
    void onBlockStart(const machine::Block& block) override;
    void onBlockEnd(const machine::Block& block) override;
    void onAccess(const machine::Access& access) override;
    void onBarrier(const machine::Block&, const machine::Barrier&) override { activity_.barriers++; }
    void onShuffle(machine::Site) override { activity_.shuffles++; }

    const Activity& activity() const { return activity_; }
    // For blocks that another thread has run.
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
