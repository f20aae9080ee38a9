// What global memory held before threads stored to it, in case their work must be thrown away.
#pragma once

#include "simulator/machine/events.h"

#include <atomic>
#include <mutex>

namespace warpwise::engine {

class UndoLog {
    struct Saved;

public:
    // Each thread has its own.
    class Recorder : public machine::Observer {
    public:
        explicit Recorder(UndoLog& log) : log_(log) {}
        void onAccess(const machine::Access& access) override;

    private:
        UndoLog& log_;
        std::map<const machine::Region*, Saved*> known_;
    };

    // Once the threads have ended.
    void undo();

private:
    static constexpr uint64_t pageBytes = 16 << 10;

    enum class Page : uint8_t { untouched, saving, saved };
    struct Saved {
        explicit Saved(machine::Region& original);
        void save(uint64_t page);

        machine::Region& region;
        std::vector<std::atomic<Page>> pages;
        machine::ZeroedArray<uint8_t> data;
        machine::ZeroedArray<machine::ByteState> state;
    };

    Saved& savedOf(machine::Region& original);

    std::mutex mutex_;
    std::map<machine::Region*, Saved> saved_;
};

} // namespace warpwise::engine
