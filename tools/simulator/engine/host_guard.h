// Catches the host touching pinned or managed memory that queued work is still using.
//
// While work is pending, such memory is protected. The first touch runs the work, to learn which bytes it uses; from
// then on only their pages are protected, and a touch of an innocent byte on one of them is let through singly.
#pragma once

#include "simulator/checkers/footprint.h"
#include "simulator/engine/host_trace.h"

#include <set>

namespace warpwise::engine {

class Runtime;

class HostGuard {
public:
    explicit HostGuard(Runtime& runtime) : runtime_(runtime) {}

    void watch(machine::Region& region) { watched_.insert(&region); }
    void forget(machine::Region& region);

    // Before the program goes on, and before the device's work does.
    void raise();
    void lower();

    // Judges a touch by the host. False if it needs letting through, because its page stays protected.
    bool judge(machine::Region& region, checkers::Interval bytes, bool writes);
    // Opens one page until the next raise.
    void open(uintptr_t address);
    void reclose();
    void unprotect();

private:
    enum class State : uint8_t { lowered, everything, footprints };

    struct Staleness {
        std::vector<uint8_t> before; // the region before its work ran early
        std::vector<uint8_t> after;  // and after, while the host is shown the old values
        std::vector<checkers::Interval> written;
    };

    void protectFootprints();
    void runPendingWork();
    void showStaleValues(machine::Region& region);

    Runtime& runtime_;
    State state_ = State::lowered;
    size_t protectedCount_ = 0;
    std::set<machine::Region*> watched_;
    std::set<machine::Region*> excused_; // already reported, until the next wait
    std::map<machine::Region*, Staleness> staleness_;
};

} // namespace warpwise::engine
