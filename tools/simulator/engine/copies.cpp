#include "simulator/engine/copies.h"

#include "simulator/checkers/wording.h"

#include <fmt/format.h>
#include <algorithm>

namespace warpwise::engine {
namespace {

using checkers::counted;
using checkers::hostName;
using machine::AccessKind;
using machine::Region;

// One end of a copy, in a region or in the host's ordinary memory.
struct End {
    Place place;
    Region* region = nullptr;
    std::shared_ptr<std::vector<uint8_t>> staged{}; // ordinary memory that has been read already

    uint64_t address() const { return reinterpret_cast<uint64_t>(place.pointer); }
    uint64_t offset() const { return address() - region->base; }
    // Null for memory that only the host can reach.
    uint8_t* bytes() const { return region != nullptr ? region->data + offset() : staged ? staged->data() : nullptr; }
    uint64_t rowStart(uint64_t row, const Box& box) const {
        return row / box.height * place.slicePitch + row % box.height * place.rowPitch;
    }
    // The most that there is, if the numbers are too large to add up.
    uint64_t span(const Box& box) const {
        __extension__ using Wide = unsigned __int128;
        const Wide slices = Wide{box.depth - 1} * place.slicePitch;
        const Wide rows = Wide{box.height - 1} * place.rowPitch;
        return static_cast<uint64_t>(std::min<Wide>(std::min<Wide>(slices, UINT64_MAX) + rows + box.width, UINT64_MAX));
    }
    bool isOnlyOnDevice() const { return region != nullptr && !region->isOnHost(); }
    bool countsAsDevice() const { return region != nullptr && region->kind != Region::Kind::pinned; }
};

void reportUseAfterFree(Runtime& runtime, const Region& region, machine::LocationId location) {
    const machine::SourceMap& sources = runtime.device.sources;
    const machine::LocationId freed = machine::resolve(region.releasedAt);
    runtime.log.finding(
        {FindingKind::useAfterFree,
         "use after free",
         fmt::format("This call uses {}, which was released on {}.", hostName(sources, region),
                     checkers::lineOf(sources, freed)),
         "The pointer looks the same afterwards, but the memory is no longer yours. What is the last use of it?",
         {location, freed}});
}

void checkHostSize(Runtime& runtime, const End& end, uint64_t bytes, std::string_view role) {
    constexpr uint64_t largerThanMostStructs = 64;
    const protocol::HostBlock block = runtime.host.measure(end.address());
    if (bytes > block.heapBytes) {
        refuseCopy(
            runtime,
            fmt::format("This call moves {}, but its {} on the host has only {}.", counted(bytes, "byte"), role,
                        block.heapBytes),
            "CUDA does not check the host's side, and runs past the end. Does the allocation count bytes, as the copy "
            "does?");
    }
    if (bytes > block.roomInFrame) {
        refuseCopy(
            runtime,
            fmt::format("This call moves {}, but its {} is a local variable on the host that is smaller than that.",
                        counted(bytes, "byte"), role),
            "Is the array too short, or is there an & before a pointer or a std::vector?");
    }
    if (bytes <= largerThanMostStructs || block.pointeeHeapBytes != bytes || role != "source") return;
    refuseCopy(runtime, fmt::format("The {} is the address of a pointer, not the array that it points to.", role),
               "Is there an & too many?");
}

End checkedEnd(Runtime& runtime, Place place, const Box& box, std::string_view role,
               cudaError_t badPitch = cudaErrorInvalidPitchValue) {
    if (place.pointer == nullptr) {
        refuseCopy(runtime, fmt::format("The {} is a null pointer.", role),
                   "Was it given memory, and did that allocation succeed?");
    }
    if (box.height > 1 && place.rowPitch < box.width) {
        refuseCopy(
            runtime,
            fmt::format("The {}'s pitch, {} bytes, is less than the width of {}.", role, place.rowPitch, box.width),
            "Both count bytes. Is a sizeof missing?", badPitch);
    }
    End end{place, runtime.device.memory.nearest(reinterpret_cast<uint64_t>(place.pointer))};
    require(box.height * box.depth / box.depth == box.height);
    if (end.region == nullptr) return end;
    if (end.region->released) {
        reportUseAfterFree(runtime, *end.region, runtime.here());
        throw Refusal{cudaErrorInvalidValue};
    }
    if (!end.region->holds(end.address(), end.span(box))) {
        const std::string start =
            end.offset() == 0 ? "" : fmt::format(" from byte {} on", static_cast<int64_t>(end.offset()));
        refuseCopy(runtime,
                   fmt::format("This call covers {} of {}{}, which has {}.", counted(end.span(box), "byte"),
                               hostName(runtime.device.sources, *end.region), start, counted(end.region->size, "byte")),
                   "Do the allocation and this call compute their sizes alike, both in bytes?");
    }
    return end;
}

void checkDirection(Runtime& runtime, const End& to, const End& from, cudaMemcpyKind kind) {
    static constexpr std::string_view names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                                 "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    if (kind == cudaMemcpyDefault) return;
    const bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    const bool isRefused = (toDevice && to.region == nullptr) || (fromDevice && from.region == nullptr);
    if (!isRefused && (toDevice || !to.isOnlyOnDevice()) && (fromDevice || !from.isOnlyOnDevice())) return;

    const auto where = [](const End& end) { return end.isOnlyOnDevice() ? "the device" : "the host"; };
    const std::string message = fmt::format("The call says {}, but its destination is on {} and its source is on {}.",
                                            names[kind], where(to), where(from));
    const char* advice = to.isOnlyOnDevice() || from.isOnlyOnDevice()
                             ? "The destination comes first, as in an assignment. Which way should the data go?"
                             : "Which pointer came from cudaMalloc? Only cudaMalloc itself takes it with an &.";
    if (isRefused) refuseCopy(runtime, message, advice);
    runtime.log.finding(
        {FindingKind::badCopy, "bad copy", message, advice, {runtime.here()}}); // the driver forgives this one
}

void touch(checkers::Footprint& footprint, const End& end, const Box& box, AccessKind kind) {
    if (end.region == nullptr) return;
    std::vector<checkers::Interval>& intervals =
        footprint.emplace_back(checkers::Touch{end.region, kind, machine::noLocation, {}}).intervals;
    for (uint64_t row = 0; row < box.height * box.depth; row++) {
        const uint64_t start = end.offset() + end.rowStart(row, box);
        if (intervals.empty() || intervals.back().end != start) intervals.push_back({start, 0});
        intervals.back().end = start + box.width;
    }
}

void stage(Runtime& runtime, End& end, const Box& box) {
    if (end.span(box) >= machine::limits::memoryBytes) throw std::bad_alloc();
    end.staged = std::make_shared<std::vector<uint8_t>>(end.span(box));
    runtime.host.read(end.address(), *end.staged, true);
}

// A pattern with no period, since a host that compares or subtracts could undo a constant.
void perturb(std::span<uint8_t> bytes, uint64_t first) {
    for (uint64_t i = first; i < first + bytes.size(); i++)
        bytes[i - first] ^= static_cast<uint8_t>((i * i * 0x9E3779B1U >> 24U) | 1U);
}

// Returns how many of the bytes nothing had written.
uint64_t copyRow(Host& host, const End& to, uint64_t toStart, const End& from, uint64_t fromStart, uint64_t width,
                 bool perturbs) {
    const machine::ByteState* states = nullptr;
    if (from.isOnlyOnDevice() && from.offset() + fromStart + width > from.region->writtenUpTo)
        states = from.region->statesFrom(from.offset() + fromStart);
    const auto unwritten =
        states == nullptr ? 0 : static_cast<uint64_t>(std::count(states, states + width, machine::unwritten));

    // What goes to the host's ordinary memory passes through a buffer, a piece at a time.
    constexpr uint64_t bufferBytes = 64 << 10;
    std::vector<uint8_t> buffer(to.region == nullptr ? std::min(width, bufferBytes) : 0);
    for (uint64_t done = 0; done < width;) {
        const std::span<uint8_t> piece = to.region == nullptr
                                             ? std::span(buffer).first(std::min(width - done, bufferBytes))
                                             : std::span(to.bytes() + toStart, width);
        if (from.bytes() == nullptr) host.read(from.address() + fromStart + done, piece, true);
        else std::memmove(piece.data(), from.bytes() + fromStart + done, piece.size());
        for (uint64_t i = 0; unwritten != 0 && i < piece.size(); i++) {
            if (states[done + i] == machine::unwritten)
                piece[i] = machine::junkByte(from.offset() + fromStart + done + i);
        }
        if (perturbs) perturb(piece, done);
        if (to.region == nullptr) host.write(to.address() + toStart + done, piece, true);
        done += piece.size();
    }
    if (unwritten != 0 && to.isOnlyOnDevice()) {
        std::memmove(to.region->statesFrom(to.offset() + toStart), states, width);
    } else if (to.region != nullptr) {
        to.region->markWritten(to.offset() + toStart, width);
    }
    return unwritten;
}

bool wasFreedMeanwhile(Runtime& runtime, const End& end, const Work& work) {
    if (end.region == nullptr || !end.region->released) return false;
    reportUseAfterFree(runtime, *end.region, runtime.locate(work.trace));
    return true;
}

WorkResult runCopy(Runtime& runtime, const End& to, End from, const Box& box, const Work& work) {
    WorkResult result;
    if (wasFreedMeanwhile(runtime, to, work) || wasFreedMeanwhile(runtime, from, work)) return result;
    const uint64_t bytes = box.width * box.height * box.depth;
    const bool fetches = from.countsAsDevice() && !to.countsAsDevice();
    const bool perturbs = fetches && bytes >= runtime.settings.perturbsCopiesFrom && !runtime.log.hasReturned();
    if (from.region != nullptr && from.region->isMirror())
        runtime.host.read(from.address(), {from.bytes(), from.span(box)}, true);
    // One message for all the rows, unless they lie far apart.
    if (from.bytes() == nullptr && bytes != box.width && from.span(box) <= 4 * bytes) stage(runtime, from, box);
    uint64_t unwritten = 0;
    for (uint64_t row = 0; row < box.height * box.depth; row++)
        unwritten +=
            copyRow(runtime.host, to, to.rowStart(row, box), from, from.rowStart(row, box), box.width, perturbs);
    runtime.device.work(bytes / 16);

    static constexpr const char* directions[2][2] = {{"on-host", "to-device"}, {"to-host", "on-device"}};
    runtime.log.count(std::string("bytes.") + directions[from.countsAsDevice() ? 1 : 0][to.countsAsDevice() ? 1 : 0],
                      bytes);
    if (from.countsAsDevice() != to.countsAsDevice()) runtime.log.copy({fetches, bytes});

    touch(result.footprint, from, box, AccessKind::load);
    touch(result.footprint, to, box, AccessKind::store);
    if (unwritten != 0 && !to.isOnlyOnDevice() && !runtime.log.hasErrors()) {
        result.findings.push_back(checkers::asWarning(
            {FindingKind::uninitializedRead,
             "unwritten bytes copied back",
             fmt::format("This copy brought back {} of {} that nothing had written, out of {}. They hold junk.",
                         counted(unwritten, "byte"), hostName(runtime.device.sources, *from.region), bytes),
             "That is harmless for padding or spare room. Should a kernel have filled them?",
             {runtime.locate(work.trace)}}));
    }
    return result;
}

Work workNamed(const Runtime& runtime, std::string name) {
    Work work;
    work.name = std::move(name);
    work.trace = runtime.caller.trace;
    return work;
}

} // namespace

void refuseCopy(Runtime& runtime, std::string message, std::string advice, cudaError_t error) {
    runtime.log.finding({FindingKind::badCopy, "bad copy", std::move(message), std::move(advice), {runtime.here()}});
    throw Refusal{error};
}

void queueCopy(Runtime& runtime, Place toPlace, Place fromPlace, Box box, cudaMemcpyKind kind,
               std::optional<cudaStream_t> handle) {
    if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
        refuseCopy(runtime, "The direction is none of the cudaMemcpyKind values.",
                   "Are the arguments in order: destination, source, bytes, direction?",
                   cudaErrorInvalidMemcpyDirection);
    }
    Stream& stream = runtime.stream(handle.value_or(nullptr));
    const uint64_t bytes = box.width * box.height * box.depth;
    if (bytes == 0) return;
    const End to = checkedEnd(runtime, toPlace, box, "destination");
    End from = checkedEnd(runtime, fromPlace, box, "source");
    runtime.timeline.note("copy", to.region, from.region, bytes);
    checkDirection(runtime, to, from, kind);
    if (to.region == nullptr) checkHostSize(runtime, to, to.span(box), "destination");
    if (from.region == nullptr) checkHostSize(runtime, from, from.span(box), "source");

    // Only the device's own copies, and asynchronous ones that need no pageable memory later, leave the host free.
    const bool blocks =
        handle ? to.region == nullptr && !stream.capture : !to.isOnlyOnDevice() || !from.isOnlyOnDevice();
    if (!blocks && from.region == nullptr && !stream.capture) stage(runtime, from, box);
    Work work = workNamed(runtime, "the copy");
    work.isCopy = true;
    work.run = [&runtime, to, from, box](const Work& self) { return runCopy(runtime, to, from, box, self); };
    runtime.submit(stream, std::move(work));
    if (blocks) runtime.wait(stream);
}

void queueFill(Runtime& runtime, Place place, int value, Box box, std::optional<cudaStream_t> handle) {
    Stream& stream = runtime.stream(handle.value_or(nullptr));
    if (box.width * box.height * box.depth == 0) return;
    const End to = checkedEnd(runtime, place, box, "destination", cudaErrorInvalidValue);
    if (to.region == nullptr) {
        refuseCopy(runtime, "cudaMemset got a pointer to the host's memory.",
                   "Which pointer came from cudaMalloc? Only cudaMalloc itself takes it with an &.");
    }
    runtime.timeline.note("fill", to.region, nullptr, box.width * box.height * box.depth);
    Work work = workNamed(runtime, "the memset");
    work.run = [&runtime, to, value, box](const Work& self) {
        WorkResult result;
        if (wasFreedMeanwhile(runtime, to, self)) return result;
        touch(result.footprint, to, box, AccessKind::store);
        for (const auto [start, end] : result.footprint[0].intervals) {
            std::memset(to.region->data + start, value, end - start);
            to.region->markWritten(start, end - start);
            runtime.device.work((end - start) / 64);
        }
        return result;
    };
    runtime.submit(stream, std::move(work));
    if (!handle && to.region->isOnHost()) runtime.wait(stream);
}

} // namespace warpwise::engine
