// What a launch would cost a GPU, in the units of its profiler, for each source line.
#pragma once

#include "simulator/machine/events.h"

namespace warpwise::checkers {

enum class Cost : uint8_t {
    globalLoadRequests,
    globalLoadSectors,
    globalStoreRequests,
    globalStoreSectors,
    sharedLoadWavefronts,
    sharedStoreWavefronts,
    globalAtomics,
    sharedAtomics,
    barriers,
    divergentBranches
};

constexpr std::array costNames = {"global_load_requests", "global_load_sectors",    "global_store_requests",
                                  "global_store_sectors", "shared_load_wavefronts", "shared_store_wavefronts",
                                  "global_atomics",       "shared_atomics",         "barriers",
                                  "divergent_branches"};

using Costs = std::array<uint64_t, costNames.size()>;

unsigned sectorsOf(const machine::Access& access);
unsigned wavefrontsOf(const machine::Access& access);

class CostCounter : public machine::Observer {
public:
    void onAccess(const machine::Access& access) override;
    void onBarrier(const machine::Block& block, std::span<const machine::BarrierParty> parties,
                   bool wholeBlock) override;
    void onDivergence(machine::Site site) override { add(site, Cost::divergentBranches, 1); }

    const std::map<machine::LocationId, Costs>& byLine() const { return byLine_; }
    Costs total() const;

private:
    void add(machine::Site site, Cost cost, uint64_t amount) {
        byLine_[site.location()][static_cast<size_t>(cost)] += amount;
    }

    std::map<machine::LocationId, Costs> byLine_;
};

} // namespace warpwise::checkers
