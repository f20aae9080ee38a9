#include "simulator/checkers/trace/arrays.h"

#include "simulator/checkers/wording.h"

#include <algorithm>

namespace warpwise::checkers::trace {
namespace {

using machine::Region;
using ptx::Encoding;

constexpr size_t mostArrays = 32;
constexpr size_t mostArraysWithValues = 8;
constexpr uint64_t mostGlobalValues = 1024;
constexpr uint64_t mostSharedValues = 1100; // a padded 32 x 33 tile
constexpr size_t mostIntervals = 600;

uint64_t bitsAt(const uint8_t* bytes, uint64_t size) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes, std::min(size, sizeof bits));
    return bits;
}

bool holdsNumbers(const Array& array) {
    return array.encoding != Encoding::other && array.elementSize <= 8;
}

// Asks that the host's own stores have been noticed.
bool isWritten(const Region& region, uint64_t offset) {
    return region.stateAt(offset) == machine::written;
}

std::vector<Interval> unwrittenIn(const Region& region) {
    std::vector<Interval> gaps;
    for (uint64_t offset = 0; !region.isFullyWritten() && offset < region.size && gaps.size() <= mostIntervals;
         offset++) {
        if (isWritten(region, offset)) continue;
        if (gaps.empty() || gaps.back().end != offset) gaps.push_back({offset, offset});
        gaps.back().end++;
    }
    return gaps;
}

// An atomic both reads and writes.
std::vector<Interval> touchedIn(const Footprint& footprint, const Region& region, machine::AccessKind kind) {
    std::vector<Interval> all;
    for (const Touch& touch : footprint) {
        if (touch.region == &region && (touch.kind == kind || touch.kind == machine::AccessKind::atomic))
            all.insert(all.end(), touch.intervals.begin(), touch.intervals.end());
    }
    std::ranges::sort(all, {}, &Interval::start);
    std::vector<Interval> joined;
    for (const Interval interval : all) {
        if (joined.empty() || joined.back().end < interval.start) joined.push_back(interval);
        joined.back().end = std::max(joined.back().end, interval.end);
    }
    return joined;
}

} // namespace

Arrays::Arrays(const machine::Launch& launch) : launch_(launch) {
    for (const machine::KernelParameter& parameter : launch.request.kernel->parameters) {
        if (!parameter.description.isPointer) continue;
        const uint64_t pointer = bitsAt(&launch.request.arguments[parameter.offset], parameter.size);
        const Region* region = launch.device.memory.nearest(pointer);
        if (region != nullptr && region->holds(pointer, 1) && !byBase_.contains(region->base))
            add(*region, parameter.description, 1);
    }
}

int Arrays::numberOf(const Region& region, unsigned accessSize) {
    if (region.kind == Region::Kind::local || region.kind == Region::Kind::parameter) return -1;
    const auto known = byBase_.find(region.base);
    return known != byBase_.end() ? known->second : add(region, region.description, accessSize);
}

int Arrays::add(const Region& region, const machine::Description& description, unsigned accessSize) {
    if (arrays_.size() == mostArrays) return -1;
    const int number = static_cast<int>(arrays_.size());
    Array& array = arrays_.emplace_back();
    array.name = ArrayName(launch_, &region, description, region.kind, accessSize).name();
    array.memory = region.kind;
    array.region = region.id;
    array.bytes = region.size;
    array.elementSize = description.elementSize != 0 ? description.elementSize : std::max(accessSize, 1U);
    array.encoding = description.encoding;
    if (!description.isPointer) array.dimensions = description.dimensions;
    regions_.push_back(&region);
    byBase_[region.base] = number;
    if (region.kind != Region::Kind::shared) array.before = valuesOf(number, region);
    return number;
}

Value Arrays::valueAt(int number, const uint8_t* bytes) const {
    const Array& array = arrays_[number];
    const uint64_t bits = bitsAt(bytes, array.elementSize);
    if (!holdsNumbers(array)) return {};
    if (array.encoding == Encoding::signedInteger) return machine::signExtend(bits, 8 * array.elementSize);
    if (array.encoding == Encoding::unsignedInteger) return bits;
    if (array.elementSize == sizeof(float)) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return std::bit_cast<double>(bits);
}

Values Arrays::valuesOf(int number, const Region& region) const {
    const Array& array = arrays_[number];
    const bool isShared = region.kind == Region::Kind::shared;
    if (!holdsNumbers(array) || region.released || (!isShared && number >= static_cast<int>(mostArraysWithValues)))
        return {};
    const uint64_t count = std::min(region.size / array.elementSize, isShared ? mostSharedValues : mostGlobalValues);
    const_cast<Region&>(region).noticeHostWrites(0, count * array.elementSize);
    Values values(count);
    for (uint64_t offset = 0; offset < count * array.elementSize; offset += array.elementSize) {
        if (isWritten(region, offset)) values[offset / array.elementSize] = valueAt(number, region.data + offset);
    }
    return values;
}

std::vector<Array> Arrays::finish(const Footprint& footprint) {
    for (size_t number = 0; number < arrays_.size(); number++) {
        Array& array = arrays_[number];
        const Region& region = *regions_[number];
        if (array.memory == Region::Kind::shared || region.released) continue;
        const_cast<Region&>(region).noticeHostWrites(0, region.size);
        array.after = valuesOf(static_cast<int>(number), region);
        array.read = touchedIn(footprint, region, machine::AccessKind::load);
        array.written = touchedIn(footprint, region, machine::AccessKind::store);
        array.unwritten = unwrittenIn(region);
        array.knownUpTo = array.memory == Region::Kind::heap ? 0 : region.size;
        const size_t room = number < mostArraysWithValues ? mostIntervals : 1;
        for (std::vector<Interval>* intervals : {&array.read, &array.written, &array.unwritten}) {
            if (intervals->size() <= room) continue;
            array.knownUpTo = std::min(array.knownUpTo, (*intervals)[room].start);
            intervals->resize(room);
        }
    }
    return std::move(arrays_);
}

std::map<std::string, int64_t> numbersOf(const machine::LaunchRequest& request) {
    std::map<std::string, int64_t> numbers;
    for (const auto& [offset, size, description] : request.kernel->parameters) {
        const bool isSigned = description.encoding == Encoding::signedInteger;
        if (description.isPointer || (!isSigned && description.encoding != Encoding::unsignedInteger)) continue;
        const uint64_t bits = bitsAt(&request.arguments[offset], size);
        numbers[description.name] =
            isSigned && size < 8 ? machine::signExtend(bits, 8 * size) : static_cast<int64_t>(bits);
    }
    return numbers;
}

} // namespace warpwise::checkers::trace
