// The device's address space. Every allocation and array lies far from the others, so an address that strays
// still tells which one it was meant for.
#pragma once

#include "simulator/machine/lanes.h"
#include "simulator/machine/source_map.h"
#include "simulator/ptx/debug_info.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>

namespace warpwise::machine {

// Linux maps nothing here on its own, so the host faults when it follows a device pointer.
namespace address {
constexpr uint64_t sharedWindow = 0x1e00'0000'0000;
constexpr uint64_t functions = 0x1f00'0000'0000;
constexpr uint64_t globalStart = 0x2000'0000'0000;
constexpr uint64_t globalEnd = 0x5000'0000'0000;

// Each shared array has a stretch of the 32-bit shared window to itself.
constexpr unsigned sharedSlotBits = 20;
constexpr uint64_t sharedMargin = 0x60000;
constexpr uint64_t ofSharedArray(uint64_t index) {
    return ((index + 1) << sharedSlotBits) + sharedMargin;
}
constexpr uint64_t sharedArrayOf(uint64_t at) {
    return ((at - sharedWindow) >> sharedSlotBits) - 1;
}

// Local arrays are neighbours in their frame, so a local address carries the number of its array:
// 7 | array: 16 bits | frame / 16: 16 bits | offset in the frame, plus a margin: 28 bits.
constexpr uint64_t localMargin = uint64_t{1} << 27;
constexpr uint64_t ofLocalArray(uint64_t index) {
    return index << 44;
}
constexpr uint64_t ofFrame(uint64_t stackOffset) {
    return (uint64_t{7} << 60) + (stackOffset / 16 << 28) + localMargin;
}
constexpr uint64_t localArrayOf(uint64_t at) {
    return (at >> 44) & 0xffff;
}
constexpr uint64_t frameOf(uint64_t at) {
    return ((at >> 28) & 0xffff) * 16;
}
constexpr int64_t offsetInFrame(uint64_t at) {
    return static_cast<int64_t>((at & (2 * localMargin - 1)) - localMargin);
}

constexpr bool isLocal(uint64_t at) {
    return at >> 60 == 7;
}
// A 32-bit offset that wraps or grows past the window is still a stray shared address.
constexpr bool isShared(uint64_t at) {
    return at - (sharedWindow - (uint64_t{1} << 38)) < uint64_t{1} << 39;
}
constexpr bool isGlobal(uint64_t at) {
    return at >= globalStart && at < globalEnd;
}
} // namespace address

constexpr uint64_t roundUp(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

// Zeroed memory that starts on a cache line, and whose untouched pages cost nothing.
template <class T>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(size_t count) : block_(std::calloc((count + 1) * sizeof(T) + cacheLine, 1)) {
        if (!block_) throw std::bad_alloc();
    }
    T* data() const { return reinterpret_cast<T*>(roundUp(reinterpret_cast<uintptr_t>(block_.get()), cacheLine)); }
    T& operator[](size_t index) const { return data()[index]; }

private:
    struct Free {
        void operator()(void* block) const { std::free(block); }
    };
    std::unique_ptr<void, Free> block_;
};

// What is known of a byte. In shared and local memory, a value between these is the number of an Origin.
using ByteState = uint8_t;
constexpr ByteState unwritten = 0;
constexpr ByteState written = 0xff;

// How the source sees a stretch of memory.
struct Description {
    std::string name;
    uint64_t elementSize = 0;
    std::vector<uint64_t> dimensions;
    ptx::Encoding encoding = ptx::Encoding::other;
    bool isPointer = false; // the rest is then about what it points to
};

// Finding a host line is slow, so it waits until a message needs it.
using LazyLocation = std::function<LocationId()>;

inline LocationId resolve(const LazyLocation& location) {
    return location ? location() : noLocation;
}

struct Region {
    enum class Kind : uint8_t { device, managed, pinned, variable, heap, constant, parameter, shared, local };

    Kind kind = Kind::device;
    uint32_t id = 0;
    uint64_t base = 0;
    uint64_t size = 0;
    uint8_t* data = nullptr;
    ZeroedArray<uint8_t> storage; // empty when the data is the host's
    // Every byte below writtenUpTo is written, whatever its state says. So an array that is filled from its start needs
    // neither time nor memory for states.
    ZeroedArray<ByteState> state;
    uint64_t writtenUpTo = 0;
    bool released = false;
    bool kernelWrote = false;
    Description description;
    LazyLocation allocatedAt;
    LazyLocation releasedAt;
    std::shared_ptr<void> history; // an observer's record of it, dropped on release

    bool isGlobal() const { return kind <= Kind::heap; }
    bool isReadOnly() const { return kind == Kind::constant || kind == Kind::parameter; }
    bool isOnHost() const { return kind == Kind::managed || kind == Kind::pinned; }
    bool holds(uint64_t at, uint64_t bytes) const { return at - base <= size && bytes <= size - (at - base); }

    bool isFullyWritten() const { return writtenUpTo == size; }
    ByteState stateAt(uint64_t offset) const { return offset < writtenUpTo ? written : state[offset]; }
    void markWritten(uint64_t offset, uint64_t bytes) {
        if (offset <= writtenUpTo) writtenUpTo = std::max(writtenUpTo, offset + bytes);
        else std::memset(&state[offset], written, bytes);
    }
    // Moves writtenUpTo towards `end` over bytes that were written out of order. Not for local memory.
    bool isWrittenUpTo(uint64_t end) {
        while (writtenUpTo < end && state[writtenUpTo] == written) writtenUpTo++;
        return end <= writtenUpTo;
    }
    // The states from an offset on, brought up to date for the caller to read or change.
    ByteState* statesFrom(uint64_t offset);
    void forgetWrites();
    // The host's stores go unseen, so memory that it shares counts as written where the junk has gone.
    void noticeHostWrites(uint64_t offset, uint64_t bytes);
};

// What fresh memory holds: huge as an int or a float, and unlike any data that a program would write.
uint8_t junkByte(uint64_t offset);

class AddressSpace {
public:
    Region& allocate(Region::Kind kind, uint64_t size);
    // Lets the device reach memory that the host allocated.
    Region& adopt(void* start, uint64_t size);
    // A region outside the global space; its owner places and finds it.
    Region& createUnlisted(Region::Kind kind, uint64_t size);
    void release(Region& region);

    // The region, perhaps released, that the address is in or strayed from. Null for the host's own memory.
    Region* nearest(uint64_t at) const;
    const std::map<uint64_t, Region*>& regions() const { return byBase_; }
    uint64_t bytesInUse() const { return bytesInUse_; }
    bool hasHostRegions() const { return hostRegions_ != 0; }

private:
    Region& create(Region::Kind kind, uint64_t size);
    uint64_t place(uint64_t size);

    std::deque<Region> regions_; // never shrinks: addresses are not reused, so a stale pointer stays stale
    std::map<uint64_t, Region*> byBase_;
    uint64_t nextBase_ = address::globalStart;
    uint64_t bytesInUse_ = 0;
    size_t hostRegions_ = 0;
};

} // namespace warpwise::machine
