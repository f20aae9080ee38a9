// A mistake in the user's program, and the collection that makes one finding of a thousand threads' same mistake.
#pragma once

#include "machine/launch.h"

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

    std::vector<Finding> finish() const;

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
