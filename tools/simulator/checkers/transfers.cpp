// Finds accesses to shared memory that may come before a transfer has finished with it, and transfers that may not see
// what threads have stored. The rules are the PTX manual's, under "Asynchronous copy" and "Async proxy".
//
// A barrier does not end a transfer, so transfers cannot be stamps in a History. Each array has a ledger of them.
#include "simulator/checkers/checker.h"
#include "simulator/checkers/transfer_wording.h"

namespace warpwise::checkers {
namespace {

using namespace machine;

class TransferChecker : public Checker {
public:
    explicit TransferChecker(Ordering& ordering) : ordering_(ordering) {}

    void onBlockStart(const Block& block) override {
        blocks_.resize(std::max<size_t>(blocks_.size(), block.slot + 1));
        blocks_[block.slot] = {};
    }

    // A fence covers the stores that are ordered before it, whichever thread made them.
    void onProxyFence(const Warp& warp) override { fencedIn(*warp.block).join(ordering_.pastOf(warp, warp.active)); }

    void onAccess(const Access& access) override {
        if (access.region->kind != Region::Kind::shared || access.pipe() == ir::Pipe::barrier) return;
        Ledger& ledger = ledgerOf(access);
        const bool reads = access.kind() == AccessKind::load;
        if (ledger.writers.data() != nullptr) checkAgainst(ledger.writers, access, true);
        for (const auto& [unit, readers] : ledger.readers) {
            if (!reads) checkAgainst(readers, access, false);
        }
        if (!reads && launch().image.features().readsThroughProxy) noteStore(ledger, access);
        if (access.transfer == nullptr) return;
        if (reads && ledger.unfenced.data() != nullptr) checkFences(ledger, access);
        Entries& entries = reads ? ledger.readers[access.transfer->end.id] : ledger.writers;
        if (entries.data() == nullptr) entries = Entries(access.region->size / wordBytes);
        forEachWord(access, [&](unsigned, uint32_t word) {
            // The warps of a warpgroup need not be at the same product.
            const bool isLater = !reads || entries[word] == nullptr || access.transfer->end.id == 0 ||
                                 entries[word]->end.count <= access.transfer->end.count;
            if (isLater) entries[word] = access.transfer;
        });
    }

    void onLanding(const Access& access) override {
        Ledger& ledger = ledgerOf(access);
        const Entries& entries = access.kind() == AccessKind::load ? ledger.readers[0] : ledger.writers;
        forEachWord(access, [&](unsigned, uint32_t word) {
            if (entries[word] == access.transfer) entries[word] = nullptr;
        });
    }

private:
    static constexpr unsigned wordBytes = 4;
    using Entries = ZeroedArray<const Transfer*>; // the latest for each word

    struct Ledger {
        Entries writers;
        std::map<uint64_t, Entries> readers; // by the id of a warpgroup's milestones, or 0 for bulk copies
        ZeroedArray<Stamp> unfenced;         // the latest store by a thread, unless a proxy fence is known to follow it
    };

    struct BlockState {
        std::map<const Region*, Ledger> ledgers;
        VectorClock fenced; // for the whole cluster, in its first block
    };

    Ledger& ledgerOf(const Access& access) { return blocks_[access.region->owner->slot].ledgers[access.region]; }
    VectorClock& fencedIn(const Block& block) { return blocks_[block.cluster->blocks[0]->slot].fenced; }

    template <class Visit>
    static void forEachWord(const Access& access, Visit visit) {
        for (const unsigned lane : EachLane(access.lanes)) {
            for (unsigned part = 0; part < access.size; part += wordBytes)
                visit(lane, (access.offsets[lane] + part) / wordBytes);
        }
    }

    // Two threads' copies to one place are left to the race checker, which knows whether they bring the same value.
    static bool mayOverlap(const Transfer& earlier, const Transfer* later) {
        if (later == nullptr) return false;
        const bool areCopies = earlier.kind == Transfer::Kind::copy && later->kind == Transfer::Kind::copy;
        const bool isRefill = earlier.warp == later->warp && earlier.group != later->group;
        return &earlier == later || (earlier.isReduction && later->isReduction) ||
               (areCopies && !isRefill && earlier.inFlight != 0);
    }

    void checkAgainst(const Entries& entries, const Access& access, bool areWrites) {
        const Transfer* known = nullptr;
        LaneMask cleared = allLanes;
        forEachWord(access, [&](unsigned lane, uint32_t word) {
            const Transfer* transfer = entries[word];
            if (transfer == nullptr) return;
            if (std::exchange(known, transfer) != transfer)
                cleared = areWrites && mayOverlap(*transfer, access.transfer)
                              ? allLanes
                              : ordering_.lanesAfter(*access.warp, transfer->end);
            if (hasLane(cleared, lane) || access.site.trusted()) return;
            findings().note({FindingKind::missingSync, access.line(), transfer->site.lineOfUse()},
                            access.warp->threadOf(lane),
                            [&] { return wordEarlyAccess(launch(), access, lane, *transfer, areWrites); });
        });
    }

    void noteStore(Ledger& ledger, const Access& access) {
        if (access.transfer != nullptr && ledger.unfenced.data() == nullptr) return;
        if (ledger.unfenced.data() == nullptr) ledger.unfenced = ZeroedArray<Stamp>(access.region->size / wordBytes);
        const LocationId location = access.site.location();
        const Stamp first = ordering_.viewOf(*access.warp, true).now | (location <= stamp::locationBits ? location : 0);
        forEachWord(access, [&](unsigned lane, uint32_t word) {
            ledger.unfenced[word] = access.transfer != nullptr ? 0 : first + (Stamp{lane} << stamp::threadShift);
        });
    }

    void checkFences(Ledger& ledger, const Access& read) {
        const VectorClock& fenced = fencedIn(*read.warp->block);
        Stamp previous = 0;
        forEachWord(read, [&](unsigned, uint32_t word) {
            const Stamp store = std::exchange(ledger.unfenced[word], 0);
            if (store == 0 || std::exchange(previous, store) == store || ordering_.covers(fenced, store)) return;
            const auto writtenAt = static_cast<LocationId>(store & stamp::locationBits);
            const ThreadId writer{ordering_.blockOf(store), stamp::threadOf(store)};
            findings().note({FindingKind::missingSync, read.site.lineOfUse(), writtenAt}, writer,
                            [&] { return wordMissingProxyFence(launch(), read, word * wordBytes, writer, writtenAt); });
        });
    }

    Ordering& ordering_;
    std::vector<BlockState> blocks_; // by slot
};

} // namespace

std::unique_ptr<Checker> makeTransferChecker(Ordering& ordering) {
    return std::make_unique<TransferChecker>(ordering);
}

} // namespace warpwise::checkers
