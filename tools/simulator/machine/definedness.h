// Which bits of each register hold a real value. Undefined bits travel with the data and count as a mistake only
// once they matter, so copying a struct's padding, or adding up lanes whose sums are thrown away, is none.
#pragma once

#include "simulator/machine/device.h"
#include "simulator/machine/grid.h"

namespace warpwise::machine {

struct Context;

// Where an undefined value came from.
struct Origin {
    enum class Cause : uint8_t { memory, variable, absentLane, runningProduct };

    Cause cause = Cause::memory;
    LocationId location = noLocation;
    ThreadId reader;
    const Region* region = nullptr; // only a global one: shared and local regions are lent to others later
    Region::Kind memory = Region::Kind::device;
    Description description;
    uint64_t offset = 0; // in the array, or the number of the absent lane, or of the product's group
    unsigned size = 0;
    LaneMask mask = 0;     // of the shuffle that named the absent lane
    bool computed = false; // rather than merely moved
    LocationId computedAt = noLocation;
    bool wasMultiplied = false; // as a part of a fragment
};

// The origins of one launch, few enough that a ByteState can name one.
class Origins {
public:
    std::optional<ByteState> find(Origin::Cause cause, LocationId location, const Region* region,
                                  std::optional<uint64_t> offset = {}) const;
    ByteState add(Origin origin);
    ByteState computedWith(ByteState origin, LocationId location);
    ByteState multipliedWith(ByteState origin, LocationId location);
    const Origin& operator[](ByteState id) const { return origins_[id]; }

private:
    std::vector<Origin> origins_{1};
    std::array<ByteState, 256> computed_{};
};

struct Shadow {
    uint64_t bits = 0;
    ByteState origin = 0;
};

class ShadowRegisters {
public:
    bool any() const { return any_; }
    void forgetAll();
    // The values from this origin have become real ones.
    void forget(ByteState origin);

    LaneMask lanes(const Context& context, Ref ref) const;
    Shadow get(const Context& context, Ref ref, unsigned lane) const;
    void set(const Context& context, Ref ref, unsigned lane, Shadow shadow);
    void clear(const Context& context, Ref ref, LaneMask lanes);

private:
    struct Row {
        LaneMask lanes = 0;
        std::unique_ptr<Lanes<Shadow>> shadows;
    };

    std::array<std::vector<Row>, widthCount> rows_;
    bool any_ = false;
};

enum class Use : uint8_t { branch, address, store, atomic, print };

// Carries the shadows of an Op's inputs to its result. Runs before the Op, and only in a warp that has any.
void propagateShadows(Warp& warp, const Op& op);
// Tells the observers about each running lane whose value in `ref` is undefined.
void requireDefined(Warp& warp, const Op& op, Ref ref, Use use);
// Also makes the warp start to propagate.
void markUndefined(Warp& warp, const Context& context, Ref ref, unsigned lane, Shadow shadow);

} // namespace warpwise::machine
