// Catches the host touching pinned or managed memory that queued work is still using.
//
// While work is pending, such memory is protected. The first touch runs the work, to learn which bytes it uses; from
// then on only their pages are protected, and a touch of an innocent byte on one of them is let through singly.
// That is also how a kernel that waits for the host gets its turns: it goes on at each touch.
#pragma once

#include "simulator/engine/queue.h"

namespace warpwise::engine {

class HostGuard {
public:
    explicit HostGuard(Runtime& runtime) : runtime_(runtime) {}

    void watch(machine::Region& region) { watched_.insert(&region); }
    void forget(machine::Region& region);

    // Before the program goes on, and before the device's work does.
    void raise();
    void lower();

    // Lets the host's instruction go on. True if it must call close once that one instruction is done.
    bool onFault(machine::Region& region, uint64_t offset, bool writes, bool canSingleStep);
    // A system call does not fault on a guarded page: it just fails. So all is opened, until close.
    void openFor(machine::Region& region, checkers::Interval bytes, bool writes);
    void close();
    // A read of what may be a flag is a mistake after all, if the host did not keep looking.
    void reportLoneLook();

private:
    enum class State : uint8_t { lowered, everything, footprints };

    struct Staleness {
        std::vector<uint8_t> before; // the region before its work ran early
        std::vector<uint8_t> after;  // and after, while the host is shown the old values
        std::vector<checkers::Interval> written;
    };
    struct Look {
        machine::Region* region;
        uint64_t offset;
        HostTrace trace;
        checkers::Finding finding;
    };

    void protect(const machine::Region& region, checkers::Interval bytes, int access);
    void protect(const checkers::Touch& touch, int access);
    void protectFootprints();
    void unprotect();
    bool isGuarded(const Work& work, const checkers::Touch& touch) const;
    void runPendingWork();
    void showStaleValues(machine::Region& region);
    void showFreshValues();
    // False if the touch needs letting through, because its page stays protected.
    bool judge(machine::Region& region, checkers::Interval bytes, bool writes, bool canSingleStep);
    bool lookAtFlag(const Work& work, const checkers::Touch& touch, uint64_t offset, bool canSingleStep);
    bool holdsFlag(const machine::Region& region, checkers::Interval bytes) const;

    Runtime& runtime_;
    State state_ = State::lowered;
    size_t protectedCount_ = 0;
    unsigned singleSteps_ = 0;
    std::set<machine::Region*> watched_;
    std::set<machine::Region*> excused_; // already reported, until the next wait
    std::map<machine::Region*, Staleness> staleness_;
    std::optional<Look> look_;
    bool isLooking_ = false; // the host is shown a flag's old value, for one instruction
    Clock flagsSeen_;        // the work whose flags the host has waited for
    Clock dataSeen_;         // and that has fenced, which makes its other writes the host's too
};

} // namespace warpwise::engine
