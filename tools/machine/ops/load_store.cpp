// Loads and stores of one to four values for each lane.
#include "machine/ops/addressing.h"
#include "machine/ops/ops.h"

namespace warpwise::machine::ops {
namespace {

template <class T>
using Row = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
T& at(void* bytes, uint32_t offset) {
    return *reinterpret_cast<T*>(static_cast<uint8_t*>(bytes) + offset);
}

// Where a later warp is likely to be. The processor's own prefetcher stops at the end of each page.
void prefetchBeyond(const void* run) {
    constexpr uintptr_t ahead = 1024;
    for (const uintptr_t line : {ahead, ahead + cacheLine})
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(run) + line));
}

template <class T>
bool allWritten(const Access& access, unsigned part) {
    using Bits = std::make_unsigned_t<T>;
    const uint64_t end = access.run != 0 ? access.offsets[0] + access.run * access.size : access.region->size;
    if (end <= access.region->writtenUpTo) return true;
    ByteState* states = access.region->state.data() + part * sizeof(T);
    auto common = static_cast<Bits>(~Bits{0});
    if (access.run == warpSize && access.size == sizeof(T)) {
        const Bits* run = &at<Bits>(states, access.offsets[0]);
        for (unsigned i = 0; i < warpSize; i++) common &= run[i];
    } else if (access.lanes == allLanes) {
        for (unsigned i = 0; i < warpSize; i++) common &= at<Bits>(states, access.offsets[i]);
    } else {
        for (const unsigned i : EachLane(access.lanes)) common &= at<Bits>(states, access.offsets[i]);
    }
    return common == static_cast<Bits>(~Bits{0});
}

void loadDoubts(Warp& warp, const Op& op, const Window& window, const Access& access, unsigned part) {
    const unsigned size = ptx::bytesOf(op.mode.type);
    for (const unsigned lane : EachLane(access.lanes)) {
        Doubt doubt = doubtOfMemory(warp, op, window, lane, access.offsets[lane] + part * size, size);
        if (ptx::isSigned(op.mode.type)) doubt.bits = signExtend(doubt.bits, 8 * size);
        if (doubt.bits != 0) castDoubt(warp, *warp.context, op.out[part], lane, doubt);
    }
}

template <class T>
const Op* loadAs(Warp& warp, const Op& op) {
    Accesses accesses(warp, op, op.outputCount * sizeof(T));
    while (const Access* access = accesses.next()) {
        for (unsigned part = 0; part < op.outputCount; part++) {
            if (warp.doubts.any()) warp.doubts.clear(*warp.context, op.out[part], access->lanes);
            if (!allWritten<T>(*access, part)) loadDoubts(warp, op, accesses.window(), *access, part);
            uint8_t* data = access->region->data + part * sizeof(T);
            Row<T>* __restrict row = warp.row<Row<T>>(op.out[part]);
            if (access->run == warpSize && op.outputCount == 1) {
                const T* __restrict run = &at<T>(data, access->offsets[0]);
                for (unsigned i = 0; i < warpSize; i++) row[i] = static_cast<Row<T>>(run[i]);
                prefetchBeyond(run);
            } else if (access->lanes == allLanes) {
                for (unsigned i = 0; i < warpSize; i++) row[i] = static_cast<Row<T>>(at<T>(data, access->offsets[i]));
            } else {
                for (const unsigned i : EachLane(access->lanes))
                    row[i] = static_cast<Row<T>>(at<T>(data, access->offsets[i]));
            }
        }
    }
    for (const unsigned lane : EachLane(accesses.faulted())) {
        for (unsigned part = 0; part < op.outputCount; part++) {
            warp.write(op.out[part], lane, 0);
            warp.doubts.clear(*warp.context, op.out[part], laneBit(lane));
        }
    }
    return &op + 1;
}

// Undefined bits stay traceable in shared and local memory. In global memory they are a result, unless merely moved.
void storeDoubts(Warp& warp, const Op& op, const Access& access, unsigned part) {
    const unsigned size = ptx::bytesOf(op.mode.type);
    const Region& region = *access.region;
    for (const unsigned lane : EachLane(warp.doubts.lanes(*warp.context, op.in[1 + part]) & access.lanes)) {
        const Doubt doubt = warp.doubts.get(*warp.context, op.in[1 + part], lane);
        const Origin& origin = warp.launch->origins[doubt.origin];
        bool isResult = false;
        for (unsigned byte = 0; byte < size; byte++) {
            const auto bits = static_cast<uint8_t>(doubt.bits >> (8 * byte));
            // Part of a byte is undefined after masking or shifting; back in its own array, that is a bit field.
            const bool wasMasked = bits != 0xff && origin.region != &region;
            const bool counts = origin.computed || origin.cause == Origin::Cause::absentLane || wasMasked;
            if (bits != 0 && region.isGlobal() && counts) {
                isResult = true;
            } else if (bits == 0xff || (bits != 0 && origin.computed)) {
                region.state[access.offsets[lane] + part * size + byte] = region.isGlobal() ? unwritten : doubt.origin;
                access.region->doubtFrom(access.offsets[lane]);
            }
        }
        if (isResult)
            warp.launch->tell(&Observer::onUndefinedUse, access.site, warp.threadOf(lane), origin, Use::store);
    }
}

template <class T>
const Op* storeAs(Warp& warp, const Op& op) {
    const unsigned parts = op.inputCount - 1;
    std::array<T, 4 * warpSize> interleaved;
    const T* values = interleaved.data();
    if (parts == 1 && sizeof(T) >= 4) {
        values = warp.row<T>(op.in[1]);
    } else {
        for (unsigned part = 0; part < parts; part++) {
            const Row<T>* row = warp.row<Row<T>>(op.in[1 + part]);
            for (unsigned i = 0; i < warpSize; i++) interleaved[i * parts + part] = static_cast<T>(row[i]);
        }
    }
    Accesses accesses(warp, op, parts * sizeof(T), values);
    while (const Access* access = accesses.next()) {
        Region& region = *access->region;
        if (access->run != 0) {
            uint8_t* run = region.data + access->offsets[0];
            if (access->run == warpSize && parts == 1) std::memcpy(run, values, warpSize * sizeof(T)); // inlined
            else std::memcpy(run, values, access->run * access->size);
            prefetchBeyond(run);
            // A local frame's states are reset directly, at each call.
            if (region.kind == Region::Kind::local) std::memset(&region.state[access->offsets[0]], written, access->run * access->size);
            else region.markWritten(access->offsets[0], access->run * access->size);
        } else {
            for (const unsigned lane : EachLane(access->lanes)) {
                for (unsigned part = 0; part < parts; part++) {
                    at<T>(region.data, access->offsets[lane] + part * sizeof(T)) = values[lane * parts + part];
                    at<T>(region.state.data(), access->offsets[lane] + part * sizeof(T)) = static_cast<T>(~T{0});
                }
            }
        }
        region.kernelWrote = true;
        if (region.kind != Region::Kind::local) warp.launch->memoryChanges++;
        for (unsigned part = 0; warp.doubts.any() && part < parts; part++) storeDoubts(warp, op, *access, part);
    }
    return &op + 1;
}

} // namespace

Handler load(ptx::Type type) {
    switch (ptx::bytesOf(type)) {
        case 1: return ptx::isSigned(type) ? loadAs<int8_t> : loadAs<uint8_t>;
        case 2: return ptx::isSigned(type) ? loadAs<int16_t> : loadAs<uint16_t>;
        case 4: return loadAs<uint32_t>;
        default: return loadAs<uint64_t>;
    }
}

Handler store(ptx::Type type) {
    switch (ptx::bytesOf(type)) {
        case 1: return storeAs<uint8_t>;
        case 2: return storeAs<uint16_t>;
        case 4: return storeAs<uint32_t>;
        default: return storeAs<uint64_t>;
    }
}

} // namespace warpwise::machine::ops
