#include "simulator/engine/undo_log.h"

#include <algorithm>
#include <thread>

namespace warpwise::engine {

using namespace machine;

UndoLog::Saved::Saved(Region& original)
    : region(original), pages(original.size / pageBytes + 1), data(original.size), state(original.size) {}

// The original's writtenUpTo stays as it was, so the states below it do not matter.
void UndoLog::Saved::save(uint64_t page) {
    Page untouched = Page::untouched;
    if (!pages[page].compare_exchange_strong(untouched, Page::saving)) {
        while (pages[page] == Page::saving) std::this_thread::yield();
        return;
    }
    const uint64_t start = page * pageBytes;
    const uint64_t bytes = std::min(pageBytes, region.size - start);
    // A page that nothing has written needs no copy, and the zeros that stand for it cost no memory.
    const bool isFresh = start >= region.writtenUpTo && std::memcmp(&region.state[start], &state[start], bytes) == 0;
    if (!isFresh) std::memcpy(&data[start], region.data + start, bytes);
    if (!isFresh && start + bytes > region.writtenUpTo) std::memcpy(&state[start], &region.state[start], bytes);
    pages[page] = Page::saved;
}

UndoLog::Saved& UndoLog::savedOf(Region& original) {
    const std::lock_guard lock(mutex_);
    return saved_.try_emplace(&original, original).first->second;
}

void UndoLog::Recorder::onAccess(const Access& access) {
    if (access.kind() == AccessKind::load || access.region->original == nullptr) return;
    Saved*& saved = known_[access.region];
    if (saved == nullptr) saved = &log_.savedOf(*access.region->original);
    const auto save = [&](uint32_t offset) {
        if (saved->pages[offset / pageBytes] != Page::saved) saved->save(offset / pageBytes);
    };
    if (access.run == 0) {
        for (const uint32_t offset : access.offsets) save(offset);
    } else {
        save(access.offsets[0]);
        save(access.offsets[access.run - 1]);
    }
}

void UndoLog::undo() {
    for (const auto& [region, saved] : saved_) {
        for (uint64_t start = 0; start < region->size; start += pageBytes) {
            const Page page = saved.pages[start / pageBytes];
            const uint64_t bytes = std::min(pageBytes, region->size - start);
            if (page == Page::untouched) continue;
            std::memcpy(region->data + start, &saved.data[start], bytes);
            std::memcpy(&region->state[start], &saved.state[start], bytes);
        }
    }
}

} // namespace warpwise::engine
