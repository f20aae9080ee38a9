// Finds accesses to the shared memory of a block that may not have started yet, or may have ended. The Programming
// Guide, under "Distributed Shared Memory", leaves both to the program.
#include "simulator/checkers/checker.h"
#include "simulator/checkers/wording.h"

#include <fmt/format.h>

namespace warpwise::checkers {
namespace {

using namespace machine;

class ClusterChecker : public Checker {
public:
    explicit ClusterChecker(Ordering& ordering) : ordering_(ordering) {}

    void onAccess(const Access& access) override {
        const Block* owner = access.region->owner;
        if (access.region->kind != Region::Kind::shared || owner == access.warp->block) return;
        const unsigned lane = firstLane(access.lanes);
        const Visit visit{ordering_.viewOf(*access.warp, true).now + (Stamp{lane} << stamp::threadShift), access.site,
                          access.warp->threadOf(lane), access.region, access.offsets[lane]};
        // Flags in global memory could tell a block of its neighbours too.
        const bool knowsOfOwner =
            hasLane(ordering_.lanesAfter(*access.warp, {owner->cluster->barrier.phases.id, 1}), lane) ||
            ordering_.hasSeenAtomics();
        if (!knowsOfOwner) reportEarly(visit);
        else if (owner->hasEnded) reportLate(visit);
        else visits_[owner->slot][access.warp->slot] = visit;
    }

    // Some thread of the block must have learnt that each visit was over.
    void onBlockEnd(const Block& block) override {
        const auto visits = visits_.extract(block.slot);
        if (!visits) return;
        VectorClock known;
        for (const Warp& warp : block.warps) known.join(ordering_.pastOf(warp, allLanes));
        for (const auto& [slot, visit] : visits.mapped()) {
            if (!ordering_.covers(known, visit.stamp)) reportLate(visit);
        }
    }

private:
    struct Visit {
        Stamp stamp = 0;
        Site site;
        ThreadId thread;
        const Region* region = nullptr;
        uint32_t offset = 0;
    };

    void reportEarly(const Visit& visit) {
        report(visit, FindingKind::race, "neighbour that may not have started", "may not have started yet",
               "Only a barrier of the cluster shows that all its blocks are running. Is a cluster.sync() missing "
               "before this line?");
    }

    void reportLate(const Visit& visit) {
        report(
            visit, FindingKind::useAfterFree, "neighbour that may have left", "may have ended by then",
            "A block's shared memory goes when the block ends. Is a cluster.sync() missing at the end of the kernel?");
    }

    void report(const Visit& visit, FindingKind kind, const char* title, const char* state, const char* advice) {
        findings().note({kind, visit.site.location()}, visit.thread, [&] {
            const ArrayName array(launch(), visit.region, visit.region->description, Region::Kind::shared, 1);
            Finding finding{
                kind,
                title,
                fmt::format("{} used {} of {}, which {}.", capitalised(threadName(request(), visit.thread)),
                            array.place(visit.offset), blockName(request(), visit.region->owner->index), state),
                advice,
                {visit.site.location()}};
            addCaller(visit.site, finding.locations);
            return finding;
        });
    }

    Ordering& ordering_;
    std::map<unsigned, std::map<unsigned, Visit>> visits_; // the latest, by the owner's slot and then the warp's
};

} // namespace

std::unique_ptr<Checker> makeClusterChecker(Ordering& ordering) {
    return std::make_unique<ClusterChecker>(ordering);
}

} // namespace warpwise::checkers
