#include "checkers/history.h"

#include <algorithm>

namespace warpwise::checkers {
namespace {

using namespace machine;

constexpr uint64_t leastRoomForNotes = 64 << 10;
constexpr uint64_t anywhere = UINT64_MAX;

Stamp plainReadToKeep(Stamp earlier, Stamp now, Stamp horizon, Stamp resumed, Stamp phase) {
    const Stamp differs = earlier ^ now;
    const Stamp flag = (differs & stamp::warpBits) != 0     ? stamp::otherWarpsToo
                       : (differs & stamp::threadBits) != 0 ? stamp::otherLanesToo
                                                            : 0;
    const bool isForeign = (earlier >= horizon) & (earlier < resumed);
    return earlier >= phase ? earlier | flag : isForeign ? earlier : now;
}

} // namespace

History::History(uint64_t bytes, unsigned placeShift)
    : shift(placeShift),
      writes(bytes >> shift),
      reads(bytes >> shift),
      roomForNotes_(std::max(leastRoomForNotes, bytes + bytes / 2)) {}

History& History::refine(const Access& access, Stamp horizon) {
    Region& region = *access.region;
    auto finer = std::make_shared<History>(region.size, std::min(firstLane(access.size), 2U));
    auto* known = static_cast<History*>(region.history.get());
    if (known != nullptr && known->horizon_ == horizon) {
        known->enterNotes();
        finer->horizon_ = horizon;
        finer->hasReads_ = known->hasReads_;
        finer->writtenUpTo_ = known->writtenUpTo_;
        for (uint64_t place = 0; place < region.size >> finer->shift; place++) {
            const uint64_t coarse = place >> (known->shift - finer->shift);
            if (known->writes[coarse] >= horizon) finer->writes[place] = known->writes[coarse];
            if (known->reads[coarse] >= horizon) finer->reads[place] = known->reads[coarse];
        }
    }
    region.history = finer;
    return *finer;
}

void History::forgetBefore(Stamp horizon) {
    horizon_ = horizon;
    hasReads_ = false;
    writtenUpTo_ = 0;
    notes_.clear();
    scattered_.clear();
}

bool History::noteRead(const Access& access, const Ordering::View& view, Stamp first) {
    hasReads_ = true;
    if (hasWrites() || !view.settles) {
        enterNotes();
        return false;
    }
    add(access, first, view.resumed, view.phase);
    return true;
}

bool History::noteWrite(const Access& access, Stamp first) {
    const bool isFresh = access.run != 0 && access.offsets[0] >= writtenUpTo_;
    writtenUpTo_ = access.run == 0 ? anywhere : std::max<uint64_t>(writtenUpTo_, access.offsets[0] + uint64_t{access.run} * access.size);
    if (!isFresh || hasReads_) {
        enterNotes();
        return false;
    }
    add(access, first, 0, 0);
    return true;
}

void History::add(const Access& access, Stamp first, Stamp resumed, Stamp phase) {
    const bool isRun = access.run != 0;
    notes_.emplace_back() = {first, resumed, phase, access.lanes, isRun ? access.offsets[0] : static_cast<uint32_t>(scattered_.size()),
        static_cast<uint8_t>(access.size), isRun, access.kind() != AccessKind::load};
    if (!isRun) scattered_.push_back(access.offsets);
    if (notes_.size() * sizeof(Note) + scattered_.size() * sizeof(Lanes<uint32_t>) <= roomForNotes_) return;
    // The stamps have their memory from now on, so the notes give theirs back.
    enterNotes();
    roomForNotes_ = leastRoomForNotes;
    notes_.shrink_to_fit();
    scattered_.shrink_to_fit();
}

void History::enterNotes() {
    for (const Note& note : notes_) enter(note, note.isRun ? nullptr : scattered_[note.start].data());
    notes_.clear();
    scattered_.clear();
}

void History::enterPlainRead(const Access& access, const Ordering::View& view, Stamp first) {
    enter({first, view.resumed, view.phase, access.lanes, access.offsets[0], static_cast<uint8_t>(access.size),
           access.run != 0, false},
          access.offsets.data());
}

void History::enter(const Note& note, const uint32_t* offsets) {
    const auto visitAll = [&, first = note.first](Stamp* stamps, auto replacement) {
        const unsigned places = note.size >> shift;
        if (note.isRun && note.lanes == allLanes && places == 1) {
            Stamp* __restrict run = stamps + (note.start >> shift);
            for (Stamp lane = 0; lane < warpSize; lane++) run[lane] = replacement(run[lane], first + (lane << stamp::threadShift));
            return;
        }
        for (const unsigned lane : EachLane(note.lanes)) {
            Stamp* place = stamps + ((note.isRun ? note.start + lane * note.size : offsets[lane]) >> shift);
            for (unsigned part = 0; part < places; part++)
                place[part] = replacement(place[part], first + (Stamp{lane} << stamp::threadShift));
        }
    };
    if (note.isWrite) return visitAll(writes.data(), [](Stamp, Stamp mine) { return mine; });
    visitAll(reads.data(), [horizon = horizon_, resumed = note.resumed, phase = note.phase](Stamp earlier, Stamp mine) {
        return plainReadToKeep(earlier, mine, horizon, resumed, phase);
    });
}

} // namespace warpwise::checkers
