// What the race checker remembers of a region: for each place its last write, and one read, the earliest that a later
// write might still race with. A place is a 4-byte word until something narrower touches the region.
//
// Most accesses cannot race with anything before them: reads of an array that nothing writes, and writes that move
// steadily upwards through one that nothing reads. Those are only noted, a warp at a time, and are entered place by
// place if a later access ever needs to look. Until then the places' stamps take no memory.
#pragma once

#include "checkers/ordering.h"

namespace warpwise::checkers {

class History {
public:
    // Makes the region's, or a finer one, if need be.
    static History& of(const machine::Access& access, Stamp horizon) {
        auto* known = static_cast<History*>(access.region->history.get());
        if (known == nullptr || access.size < 1U << known->shift) known = &refine(access, horizon);
        if (known->horizon_ != horizon) known->forgetBefore(horizon);
        return *known;
    }

    History(uint64_t bytes, unsigned placeShift);

    // Both take lane 0's stamp, and are false if the access must be checked place by place. Then the stamps are up to
    // date, and the caller enters it.
    bool noteRead(const machine::Access& access, const Ordering::View& view, Stamp first);
    bool noteWrite(const machine::Access& access, Stamp first);

    // For a warp that only barriers have ordered.
    void enterPlainRead(const machine::Access& access, const Ordering::View& view, Stamp first);

    // Since the horizon.
    bool hasReads() const { return hasReads_; }
    bool hasWrites() const { return writtenUpTo_ != 0; }

    const unsigned shift;
    machine::ZeroedArray<Stamp> writes;
    machine::ZeroedArray<Stamp> reads;
    // Plain writes that atomics have followed, and that later atomics may race with.
    machine::ZeroedArray<Stamp> displacedWrites;

private:
    struct Note {
        Stamp first;
        Stamp resumed;
        Stamp phase;
        machine::LaneMask lanes;
        uint32_t start; // a run's offset, or else an index in scattered_
        uint8_t size;
        bool isRun;
        bool isWrite;
    };

    static History& refine(const machine::Access& access, Stamp horizon);
    void forgetBefore(Stamp horizon);
    void add(const machine::Access& access, Stamp first, Stamp resumed, Stamp phase);
    void enterNotes();
    void enter(const Note& note, const uint32_t* offsets);

    Stamp horizon_ = 0;
    bool hasReads_ = false;
    uint64_t writtenUpTo_ = 0;
    std::vector<Note> notes_;
    std::vector<machine::Lanes<uint32_t>> scattered_;
    uint64_t roomForNotes_;
};

} // namespace warpwise::checkers
