// What global memory held before threads stored to it, in case their work must be thrown away.
#pragma once

#include "simulator/checkers/claims.h"
#include "simulator/engine/thread_pool.h"

#include <atomic>
#include <mutex>

namespace warpwise::engine {

class UndoLog {
    struct Saved;

public:
    static constexpr uint64_t pageBytes = 16 << 10;
    struct alignas(machine::hugePage) Slab {
        std::array<uint8_t, machine::hugePage> bytes;
    };
    using Slabs = std::vector<std::unique_ptr<Slab>>;

    // Memory that is new to the process costs more than copying into it, so some is kept from launch to launch.
    explicit UndoLog(Slabs& slabs) : slabs_(slabs) {}
    ~UndoLog();
    UndoLog(const UndoLog&) = delete;
    UndoLog& operator=(const UndoLog&) = delete;

    // Each thread has its own.
    class Recorder : public machine::Observer {
    public:
        explicit Recorder(UndoLog& log) : log_(log) {}
        unsigned watchedAccesses() const override { return machine::claimedChanges | machine::otherChanges; }
        void onAccess(const machine::Access& access) override;
        // Of a worker's view of a region.
        [[gnu::always_inline]] void save(const machine::Region& view, uint64_t offset) {
            if (&view != latest_.first) latest_ = {&view, &savedOf(view)};
            Saved& saved = *latest_.second;
            if (saved.pages[offset / pageBytes].stage != Stage::saved) log_.save(saved, offset / pageBytes);
        }

    private:
        Saved& savedOf(const machine::Region& view);

        UndoLog& log_;
        std::map<const machine::Region*, Saved*> known_;
        std::pair<const machine::Region*, Saved*> latest_{};
    };

    // Once the threads have ended. The host may be using the other bytes of a page that it shares.
    void undo(const std::vector<const checkers::Claims*>& claims);

private:
    enum class Stage : uint8_t { untouched, saving, saved };
    struct Page {
        std::atomic<Stage> stage = Stage::untouched;
        const uint8_t *data = nullptr, *states = nullptr; // none where nothing was written, and no states where all was
    };
    struct Saved {
        explicit Saved(machine::Region& original) : region(original), pages(original.size / pageBytes + 1) {}
        void restore(checkers::Interval bytes) const;

        machine::Region& region;
        std::vector<Page> pages;
    };

    void save(Saved& saved, uint64_t page);
    const uint8_t* copyOf(const uint8_t* bytes, uint64_t count);

    SpinLock mutex_;
    Slabs& slabs_;
    uint64_t bytesUsed_ = 0;
    std::map<machine::Region*, Saved> saved_;
};

} // namespace warpwise::engine
