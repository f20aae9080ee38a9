// The bytes of global memory that a piece of work touched, for judging it against the host and other streams.
#pragma once

#include "machine/events.h"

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

private:
    struct Bitmap {
        Touch touch;
        machine::ZeroedArray<uint64_t> bits; // one for each byte
        Interval extent;
    };

    Bitmap& bitmapOf(const machine::Access& access, machine::AccessKind kind);

    Scope scope_;
    bool watches_ = true;
    std::map<std::pair<uint32_t, machine::AccessKind>, Bitmap> bitmaps_;
    std::array<Bitmap*, 16> recent_{}; // by a hash of the key
};

} // namespace warpwise::checkers
