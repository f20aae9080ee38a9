#include "simulator/checkers/stamps.h"

#include <algorithm>

namespace warpwise::checkers {
namespace {

constexpr size_t mostRuns = Stamps::pageSize / 4; // any more would save less than half
constexpr size_t fewRuns = Stamps::pageSize / 12; // good enough not to look for a better stride
constexpr uint8_t longestStride = 32;

} // namespace

void Stamps::open(Page& page) {
    if (spares_.empty()) spares_.push_back(std::make_unique_for_overwrite<Stamp[]>(placesInAPage()));
    page.open = std::move(spares_.back());
    spares_.pop_back();
    Stamp* stamps = page.open.get();
    std::fill_n(stamps, placesInAPage(), 0);
    const uint64_t stride = page.stride;
    uint64_t place = 0;
    for (const Run run : std::span(page.runs.get(), page.runCount)) {
        if (run.first != 0 || run.step != 0) {
            for (uint64_t index = 0; index < run.length; index++)
                stamps[place + index * stride] = run.first + index * static_cast<Stamp>(run.step);
        }
        place += run.length * stride;
        if (place >= pageSize) place = place % stride + 1;
    }
    page.runs.reset();
    page.runCount = 0;
    page.timesOpened++;
    if (isWorthPackingAgain(page)) recent_.push_back(&page);
}

// A page that the kernel keeps coming back to stays open, so that scattered accesses do not pack and open without end.
bool Stamps::isWorthPackingAgain(const Page& page) const {
    constexpr unsigned freeOpenings = 2;
    constexpr unsigned placesThatEarnAnOpening = 16;
    const unsigned earned = saving_ == Saving::memory ? page.placesFilled / placesThatEarnAnOpening : 0;
    return page.timesOpened <= freeOpenings + earned;
}

void Stamps::packOldest(Stamp horizon) {
    const auto firstKept = recent_.end() - mostRecentPages * 7 / 8;
    std::for_each(recent_.begin(), firstKept, [&](Page* page) { pack(*page, horizon); });
    recent_.erase(recent_.begin(), firstKept);
    hasPacked_ = true;
}

void Stamps::pack(Page& page, Stamp horizon) {
    Stamp* stamps = page.open.get();
    uint64_t filled = 0;
    for (Stamp& stamp : std::span(stamps, pageSize)) {
        filled += stamp < horizon ? 0 : 1;
        stamp = stamp < horizon ? 0 : stamp;
    }

    std::array<Run, mostRuns> runs;
    std::optional<size_t> count = findRuns(stamps, likelyStride_, runs);
    if (count.value_or(mostRuns) > fewRuns) {
        size_t fewest = count.value_or(mostRuns + 1);
        for (uint8_t stride = 1; stride <= longestStride && stride < fewest; stride++) {
            if (const auto fewer = findRuns(stamps, stride, std::span(runs).first(fewest - 1))) {
                fewest = *fewer;
                likelyStride_ = stride;
            }
        }
        count = findRuns(stamps, likelyStride_, runs);
    }
    if (!count) return;

    page.runs = std::make_unique_for_overwrite<Run[]>(*count);
    std::copy_n(runs.begin(), *count, page.runs.get());
    page.runCount = static_cast<uint16_t>(*count);
    page.placesFilled = static_cast<uint16_t>(filled);
    page.stride = likelyStride_;
    spares_.push_back(std::move(page.open));
}

// Gives their number, or nothing if they do not fit the room.
std::optional<size_t> Stamps::findRuns(const Stamp* stamps, unsigned stride, std::span<Run> room) {
    size_t count = 0;
    for (unsigned firstPlace = 0; firstPlace < stride; firstPlace++) {
        for (uint64_t place = firstPlace; place < pageSize;) {
            if (count == room.size()) return std::nullopt;
            const Stamp first = stamps[place];
            place += stride;
            // A difference that the cast changes ends the run at once.
            const auto step = static_cast<int32_t>(place < pageSize ? stamps[place] - first : 0);
            uint32_t length = 1;
            for (; place < pageSize && stamps[place] == first + length * static_cast<Stamp>(step); place += stride)
                length++;
            room[count++] = {first, length, length > 1 ? step : 0};
        }
    }
    return count;
}

size_t Stamps::bytesInUse() const {
    const size_t openBytes = placesInAPage() * sizeof(Stamp);
    size_t bytes = pages_.size() * sizeof(Page) + spares_.size() * openBytes;
    for (const Page& page : pages_) bytes += page.open ? openBytes : page.runCount * sizeof(Run);
    return bytes;
}

} // namespace warpwise::checkers
