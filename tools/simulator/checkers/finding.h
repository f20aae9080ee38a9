// A mistake in the user's program, and the collection that makes one finding of a thousand threads' same mistake.
#pragma once

#include "simulator/machine/launch.h"

#include <unordered_set>

namespace warpwise::checkers {

// The first ones are those of a launch, causes before their consequences.
enum class Kind : uint8_t {
    hostPointerOnDevice,
    useAfterFree,
    outOfBounds,
    misaligned,
    barrierDivergence,
    warpMask,
    race,
    uninitializedRead,
    badFree,
    devicePointerOnHost,
    leak,
    badCopy,
    failedLaunch,
    missingSync,
    hang,
    crash,
    limit,
    overBudget,
    unsupported
};

std::string_view nameOf(Kind kind);

struct Finding {
    Kind kind = Kind::crash;
    std::string title;
    std::string message;
    std::string advice;
    std::vector<machine::LocationId> locations;
    bool isWarning = false;
};

struct RaceSide {
    std::optional<machine::ThreadId> thread; // unknown for one of several readers
    machine::LocationId location = machine::noLocation;
    bool writes = false;
    bool isAtomic = false;
};

struct Race {
    RaceSide earlier;
    RaceSide later;
    const machine::Region* region = nullptr;
    uint32_t offset = 0;
    unsigned size = 0;
    bool kernelUsesAtomics = false;
    bool sameValue = false; // both store it

    // A plain read of what only atomics change, and a flag that all set alike, are common and often meant.
    bool isTolerated() const {
        const auto readsAnAtomic = [](const RaceSide& reader, const RaceSide& writer) {
            return !reader.writes && writer.isAtomic;
        };
        return sameValue || readsAnAtomic(earlier, later) || readsAnAtomic(later, earlier);
    }
};

class LaunchFindings {
public:
    struct Key {
        Kind kind;
        machine::LocationId location = machine::noLocation;
        machine::LocationId otherLocation = machine::noLocation;
        bool isWarning = false;
        auto operator<=>(const Key&) const = default;
    };

    // Only the first thread with a key has its finding worded; the others are counted. "{others}" in the message
    // becomes " So did 55 more threads."
    template <class Word>
    void note(Key key, machine::ThreadId thread, Word word) {
        const auto [entry, isNew] = indices_.try_emplace(key, entries_.size());
        if (isNew) entries_.push_back({word(), {}});
        count(entries_[entry->second], thread);
    }

    size_t size() const { return entries_.size(); }
    std::vector<Finding> finish() const;

    std::vector<Race> races; // the first behind each finding of that kind

private:
    struct Entry {
        Finding finding;
        std::unordered_set<uint64_t> threads;
    };

    static void count(Entry& entry, machine::ThreadId thread);

    std::map<Key, size_t> indices_;
    std::vector<Entry> entries_;
};

} // namespace warpwise::checkers
