// Every plain read of a region, for kernels in which fences or partial barriers can order a write after some of a
// place's readers and not others. Reads are only listed as they come, and sorted by place once a write asks.
#pragma once

#include "simulator/checkers/ordering.h"

namespace warpwise::checkers {

class ReadLog {
public:
    // Beyond this many reads by warps, a place has only the one read that its History keeps.
    static constexpr size_t mostReads = 8192;

    void add(const machine::Access& access, Stamp first) {
        if (count_++ < mostReads) unsorted_.push_back({access.offsets, first, access.lanes, access.size});
    }

    // Visits and forgets the reads that overlap these bytes.
    template <class Visit>
    void take(uint32_t offset, unsigned size, Visit visit) {
        sort();
        const auto word = byWord_.find(offset / wordBytes);
        if (word == byWord_.end()) return;
        std::erase_if(word->second, [&](const Read& read) {
            if (read.offset >= offset + size || offset >= read.offset + read.size) return false;
            visit(read.stamp);
            return offset <= read.offset && read.offset + read.size <= offset + size;
        });
    }

private:
    static constexpr uint32_t wordBytes = 16; // the widest access, so none lies across two

    struct WarpRead {
        machine::Lanes<uint32_t> offsets;
        Stamp first;
        machine::LaneMask lanes;
        unsigned size;
    };
    struct Read {
        Stamp stamp;
        uint32_t offset;
        unsigned size;
    };

    void sort() {
        for (const WarpRead& read : unsorted_) {
            for (const unsigned lane : machine::EachLane(read.lanes)) {
                byWord_[read.offsets[lane] / wordBytes].push_back(
                    {read.first + (Stamp{lane} << stamp::threadShift), read.offsets[lane], read.size});
            }
        }
        unsorted_.clear();
    }

    size_t count_ = 0;
    std::vector<WarpRead> unsorted_;
    std::unordered_map<uint32_t, std::vector<Read>> byWord_;
};

} // namespace warpwise::checkers
