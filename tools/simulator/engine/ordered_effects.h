// What workers print, and their blind atomics, take effect in the order of the blocks. So a sum of floats has the same
// bits on any number of cores.
#pragma once

#include "simulator/engine/undo_log.h"
#include "simulator/isa/atomic.h"
#include "simulator/machine/launch.h"

namespace warpwise::engine {

class OrderedEffects {
    struct Updates {
        machine::Region* view = nullptr;
        ir::Mode mode;
        std::vector<isa::Update> lanes;
    };
    // Of some blocks in a row.
    struct Share {
        uint64_t endBlock = 0;
        std::vector<Updates> updates;
        machine::Printed printed;
        size_t bytes = 0;
    };

public:
    // With `holdsSums`, sums wait for the end of the launch, on the guess that their arrays get no other atomic.
    OrderedEffects(uint64_t firstBlock, machine::Printed printedSoFar, bool holdsSums)
        : printed(std::move(printedSoFar)), holdsSums_(holdsSums), nextBlock_(firstBlock) {}

    bool wasMisled() const { return holdsSums_ && isMixed_; }

    // Each thread has its own.
    class Collector : public machine::UpdateSink {
    public:
        Collector(OrderedEffects& all, machine::Launch& launch, UndoLog::Recorder& undo)
            : all_(all), launch_(launch), undo_(undo) {}

        std::function<bool(uint64_t)> keepGoing; // asked while it waits for its turn

        void defer(const machine::Access& access) override;
        // Around each share.
        void begin(uint64_t firstBlock) { firstBlock_ = firstBlock; }
        void end(uint64_t endBlock);
        // Once all threads have ended.
        void applyHeldSums();

    private:
        // Additions of words commute, so those to a small array are summed here first.
        struct Sums {
            machine::Region* view = nullptr;
            ir::Mode mode;
            std::vector<uint32_t> words; // none once the array has had another atomic
        };

        Sums& sumsOf(const machine::Access& access);
        void flush(Sums& sums);
        std::vector<isa::Update>& updatesOf(machine::Region& view, const ir::Mode& mode);
        void awaitTurn();
        void apply(Share& share);

        OrderedEffects& all_;
        machine::Launch& launch_;
        UndoLog::Recorder& undo_;
        uint64_t firstBlock_ = 0;
        Share share_;
        std::map<const machine::Region*, Sums> sums_;
    };

    machine::Printed printed;

private:
    // Notes that an array gets sums, or gets other atomics.
    void noteUse(const machine::Region& view, bool isSummed);

    const bool holdsSums_;
    SpinLock mutex_;
    std::map<const machine::Region*, bool> isSummed_;
    std::atomic<bool> isMixed_ = false;
    std::atomic<uint64_t> nextBlock_; // whose effects are due
    std::map<uint64_t, Share> waiting_;
    std::atomic<size_t> waitingBytes_ = 0;
};

} // namespace warpwise::engine
