// The bytes of global memory that a piece of work touched, for judging it against the host and other streams.
#pragma once

#include "simulator/machine/events.h"

namespace warpwise::checkers {

struct Interval {
    uint64_t start = 0;
    uint64_t end = 0;
};

struct Touch {
    machine::Region* region = nullptr;
    machine::AccessKind kind = machine::AccessKind::load;
    machine::LocationId location = machine::noLocation; // of a kernel's first such access
    std::vector<Interval> intervals;                    // in order, and apart

    bool writes() const { return kind != machine::AccessKind::load; }
    // The first byte of `other` that it covers too.
    std::optional<uint64_t> overlap(Interval other) const;
};

using Footprint = std::vector<Touch>;

// A view of the same as a bit for each byte, whose size does not depend on how scattered the bytes are.
struct Marks {
    machine::Region* region = nullptr;
    machine::AccessKind kind = machine::AccessKind::load;
    uint64_t firstWord = 0;
    std::span<const uint64_t> words;

    bool writes() const { return kind != machine::AccessKind::load; }
    Interval extent() const { return {firstWord * 64, std::min(region->size, (firstWord + words.size()) * 64)}; }
    bool overlaps(const Marks& other) const;
    // In order, and apart.
    void forEachInterval(const std::function<void(Interval)>& visit) const;
};

class FootprintRecorder : public machine::Observer {
public:
    enum class Scope : uint8_t {
        hostsMemory, // all that can conflict, with one stream
        everyRegion,
        everyAccess // for a picture: a poll is a read, and a volatile store a write
    };

    explicit FootprintRecorder(Scope scope) : scope_(scope) {}

    bool watchesAccesses() const override { return watches_; }
    void onLaunchStart(const machine::Launch& launch) override;
    void onAccess(const machine::Access& access) override;
    Footprint footprint() const;
    std::vector<Marks> marks() const;

private:
    struct Bitmap {
        Touch touch;
        machine::ZeroedArray<uint64_t> bits; // one for each byte
        Interval extent;

        Marks marks() const;
    };

    Bitmap& bitmapOf(const machine::Access& access, machine::AccessKind kind);

    Scope scope_;
    bool watches_ = true;
    std::map<std::pair<uint32_t, machine::AccessKind>, Bitmap> bitmaps_;
    std::array<Bitmap*, 16> recent_{}; // by a hash of the key
};

} // namespace warpwise::checkers
