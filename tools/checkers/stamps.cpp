#include "checkers/stamps.h"

#include <algorithm>

namespace warpwise::checkers {
namespace {

constexpr uint32_t oneThread = 1U << stamp::threadShift;
// A page that the kernel keeps coming back to stays open, so that scattered accesses do not pack and open without end.
constexpr unsigned mostOpenings = 3;

} // namespace

void Stamps::open(Page& page) {
    if (spares_.empty()) spares_.push_back(std::make_unique_for_overwrite<Stamp[]>(placesInAPage()));
    page.open = std::move(spares_.back());
    spares_.pop_back();
    Stamp* next = page.open.get();
    if (page.runCount == 0) std::fill_n(next, placesInAPage(), 0);
    for (const Run run : std::span(page.runs.get(), page.runCount)) {
        for (Stamp index = 0; index < run.length; index++) *next++ = run.first + index * run.step;
    }
    page.runs.reset();
    page.runCount = 0;
    if (++page.timesOpened < mostOpenings) recent_.push_back(&page);
}

void Stamps::packOldest(Stamp horizon) {
    const auto firstKept = recent_.end() - mostRecentPages * 7 / 8;
    std::for_each(recent_.begin(), firstKept, [&](Page* page) { pack(*page, horizon); });
    recent_.erase(recent_.begin(), firstKept);
    hasPacked_ = true;
}

void Stamps::pack(Page& page, Stamp horizon) {
    const std::span stamps(page.open.get(), pageSize);
    for (Stamp& stamp : stamps) stamp = stamp < horizon ? 0 : stamp;

    std::array<Run, pageSize / 4> runs; // any more would save less than half
    size_t count = 0;
    for (uint32_t start = 0, end = 0; start < pageSize; start = end) {
        if (count == runs.size()) return;
        const uint32_t step = start + 1 < pageSize && stamps[start + 1] == stamps[start] ? 0 : oneThread;
        for (end = start + 1; end < pageSize && stamps[end] == stamps[end - 1] + step;) end++;
        runs[count++] = {stamps[start], end - start, step};
    }
    page.runs = std::make_unique_for_overwrite<Run[]>(count);
    std::copy_n(runs.begin(), count, page.runs.get());
    page.runCount = static_cast<uint16_t>(count);
    spares_.push_back(std::move(page.open));
}

size_t Stamps::bytesInUse() const {
    const size_t openBytes = placesInAPage() * sizeof(Stamp);
    size_t bytes = pages_.size() * sizeof(Page) + spares_.size() * openBytes;
    for (const Page& page : pages_) bytes += page.open ? openBytes : page.runCount * sizeof(Run);
    return bytes;
}

} // namespace warpwise::checkers
