// The state of what runs beside a block's threads: copies, matrix products, and the mbarriers that count them.
#pragma once

#include "simulator/machine/warp.h"

#include <list>

namespace warpwise::machine {

// Something has happened this many times: a barrier's phase has ended, or a warp's copy or product has.
struct Milestone {
    uint64_t id = 0; // one of its own in the launch
    uint64_t count = 0;
};

// Bytes that lie together. Their size is a power of two up to 16, and their offset a multiple of that.
struct Piece {
    Region* region = nullptr;
    uint32_t offset = 0;
    uint32_t inPayload = 0;
    uint8_t size = 0;
    uint8_t lane = 0;
};
using Pieces = std::vector<Piece>;

// Bytes on their way, with what is known of each.
struct Payload {
    std::vector<uint8_t> bytes;
    std::vector<ByteState> states;
    std::function<uint64_t(uint64_t old, uint64_t value)> reduce{}; // in place of a store
    unsigned elementSize = 0;                                       // of what is reduced

    void reset(size_t size) {
        bytes.assign(size, 0);
        states.assign(size, written);
    }
};

struct Mbarrier;

// An asynchronous operation, from its instruction to the wait that ends it.
struct Transfer {
    // Each kind has its own groups. Of the bulk copies, only those to global memory are in one.
    enum class Kind : uint8_t { copy, bulkCopy, product };

    Kind kind = Kind::copy;
    Site site{};
    Warp* warp = nullptr;
    LaneMask lanes = 0;
    LaneMask inFlight = 0;
    uint32_t group = 0;
    Milestone end{}; // whoever knows of this may use its bytes, once they have landed

    Pieces sources{}, destinations{}; // in shared memory
    Payload payload{};

    bool isReduction = false;
    const Mbarrier* barrier = nullptr; // that counts it
    uint64_t phaseAtIssue = 0;
    // The latest wait that left it in flight.
    LocationId passedOverAt = noLocation;
    std::optional<uint32_t> groupsLeft{}; // nothing, if it was in no group yet

    ThreadId thread() const { return warp->threadOf(firstLane(lanes)); }
};

// A warp's transfers of one kind, which its lanes commit as groups.
struct Groups {
    Lanes<uint32_t> committed{};
    std::vector<Transfer*> pending;
    Milestone issued;
};

struct Pipelines {
    std::array<Groups, 3> byKind;
    bool hasArrivedForCopies = false; // on an mbarrier
    bool hasFencedProducts = false;
    std::vector<std::pair<uint32_t, ByteState>> runningSums; // the origin that marks a group's results

    Groups& operator[](Transfer::Kind kind) { return byKind[static_cast<size_t>(kind)]; }
};

// What threads arrive at, and wait for until a phase ends.
struct PhasedBarrier {
    Milestone phases;
    const Block* owner = nullptr;
};

struct Mbarrier : PhasedBarrier {
    // What comes to it when transfers land.
    struct Completion {
        Transfer* bulk = nullptr;
        uint32_t bytes = 0;
        Warp* copier = nullptr; // or else these lanes arrive, once their first `copies` have landed
        LaneMask lanes = 0;
        uint64_t copies = 0;
    };

    const Region* region = nullptr;
    uint32_t offset = 0;
    int64_t expected = 0, pending = 0; // arrivals
    int64_t bytes = 0;
    std::list<Completion> toCome{};
    int64_t arrivalsToCome = 0;

    LocationId setUpAt = noLocation, expectedBytesAt = noLocation;
    LocationId repeatedWaitAt = noLocation;      // for a phase that the same lanes had already seen end
    Lanes<std::pair<uint64_t, LaneMask>> seen{}; // by warp: a phase, and those lanes
};

} // namespace warpwise::machine
