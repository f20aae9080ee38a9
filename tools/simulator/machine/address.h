// Where each kind of device memory lies. Every allocation and array is far from the others, so an address that strays
// still tells which one it was meant for.
#pragma once

#include <algorithm>
#include <cstdint>

// Linux maps nothing here on its own, so the host faults when it follows a device pointer.
namespace warpwise::machine::address {

constexpr uint64_t sharedWindow = 0x1e00'0000'0000;
constexpr uint64_t functions = 0x1f00'0000'0000;
constexpr uint64_t globalStart = 0x2000'0000'0000;
constexpr uint64_t globalEnd = 0x5000'0000'0000;

// Each shared array has a stretch of the 32-bit shared window to itself.
constexpr unsigned sharedSlotBits = 20;
constexpr uint64_t sharedMargin = 0x60000;
constexpr unsigned sharedRankShift = 27; // 1 more than the rank of another block of the cluster may stand from here up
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

// An index that leaves its row or its field gives an address that says so, and that faults only if it is used:
// 14 | the number of a Subscript: 12 bits | the index: 24 bits | room for the offsets that are still added: 24 bits.
constexpr uint64_t mostSubscripts = 1 << 12;
constexpr int32_t largestStrayIndex = (1 << 23) - 1;
constexpr uint64_t ofSubscript(uint64_t number) {
    return uint64_t{14} << 60 | number << 48;
}
constexpr uint64_t ofStrayIndex(uint64_t subscript, int32_t index) {
    const int32_t kept = std::clamp(index, -largestStrayIndex, largestStrayIndex);
    return subscript >> 48 << 48 | (static_cast<uint64_t>(kept) & 0xffffff) << 24 | 1 << 23;
}
constexpr uint64_t subscriptOf(uint64_t at) {
    return (at >> 48) - (ofSubscript(0) >> 48);
}
constexpr int32_t strayIndexOf(uint64_t at) {
    return static_cast<int32_t>(at >> 16) >> 8;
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

} // namespace warpwise::machine::address
