#include "simulator/engine/copy_checks.h"

#include "simulator/checkers/wording.h"
#include "simulator/engine/call_text.h"

#include <fmt/format.h>
#include <bit>

namespace warpwise::engine {
namespace {

using checkers::counted;
using checkers::hostName;
using machine::Region;

void reportUseAfterFree(Runtime& runtime, const Region& region, machine::LocationId location) {
    const machine::SourceMap& sources = runtime.device.sources;
    const machine::LocationId freed = machine::resolve(region.releasedAt);
    checkers::Finding finding{
        FindingKind::useAfterFree,
        "use after free",
        fmt::format("This call uses {}, which was released on {}.", hostName(sources, region),
                    checkers::lineOf(sources, freed)),
        "The pointer looks the same afterwards, but the memory is no longer yours. What is the last use of it?",
        {location, freed}};
    checkers::blameDestructor(sources, region, finding);
    runtime.log.finding(std::move(finding));
}

void checkHostSize(Runtime& runtime, const protocol::HostBlock& block, uint64_t bytes, std::string_view role) {
    constexpr uint64_t largerThanMostStructs = 64;
    const auto variable = block.addressInFile != 0 ? runtime.hostLines.variableAt(block.addressInFile) : std::nullopt;
    if (variable && bytes > variable->bytesLeft) {
        refuseCopy(runtime,
                   fmt::format("This call moves {}, but its {} on the host, {}, has only {}.", counted(bytes, "byte"),
                               role, variable->name, variable->bytesLeft),
                   "Is the array too short, or is there an & before a pointer or a std::vector?");
    }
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

// A graph keeps the host's address, and none of the bytes.
void checkStillThere(Runtime& runtime, uint64_t address, const protocol::HostBlock& before,
                     const protocol::Caller& capturer) {
    const protocol::HostBlock now = runtime.host.measure(address);
    const bool wasFreed = before.heapLife != 0 && now.heapLife != 0 && now.heapLife != before.heapLife;
    const bool hasReturned =
        before.frameLife != 0 && runtime.caller.thread == capturer.thread && now.frameLife != before.frameLife;
    if (!wasFreed && !hasReturned) return;
    const machine::LocationId copy = runtime.locate(capturer.trace);
    runtime.log.finding({FindingKind::useAfterFree,
                         "use after free",
                         fmt::format("The graph has the copy from {}, whose memory on the host {} since the capture.",
                                     checkers::lineOf(runtime.device.sources, copy),
                                     wasFreed ? "has been freed" : "belonged to a function that has returned"),
                         "A capture records the address, and each launch copies anew. Can that array live as long as "
                         "the graph?",
                         {runtime.here(), copy}});
}

bool isStandIn(const Runtime& runtime, const End& end) {
    const auto above = runtime.device.hostStandIns.upper_bound(end.address());
    return above != runtime.device.hostStandIns.begin() && end.address() < std::prev(above)->second;
}

} // namespace

void refuseCopy(Runtime& runtime, std::string message, std::string advice, cudaError_t error) {
    runtime.log.finding({FindingKind::badCopy, "bad copy", std::move(message), std::move(advice), {runtime.here()}});
    throw reported(error);
}

End checkedEnd(Runtime& runtime, Place place, const Box& box, std::string_view role, cudaError_t badPitch) {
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
    if (end.region->released && !runtime.allocations.isHeld(*end.region)) {
        reportUseAfterFree(runtime, *end.region, runtime.here());
        throw reported(cudaErrorInvalidValue);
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
    const bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    const bool isRefused = (toDevice && to.region == nullptr) || (fromDevice && from.region == nullptr);
    if (const bool toSymbol = isStandIn(runtime, to); toSymbol || isStandIn(runtime, from)) {
        runtime.log.finding(
            {FindingKind::badCopy,
             "bad copy",
             fmt::format("The {} is a __device__ or __constant__ variable. In the host's code its name is "
                         "only a symbol, and not its address on the device.",
                         toSymbol ? "destination" : "source"),
             fmt::format("Did you mean {}?", toSymbol ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol"),
             {runtime.here()}});
        if (isRefused) throw reported(cudaErrorInvalidValue);
    }
    if (kind == cudaMemcpyDefault) return;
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

void checkHostEnd(Runtime& runtime, const End& end, const Box& box, std::string_view role, const Capture& capture) {
    const protocol::HostBlock block = runtime.host.measure(end.address());
    checkHostSize(runtime, block, end.span(box), role);
    if (!capture) return;
    capture.graph->checksOfNextNode.emplace_back([&runtime, address = end.address(), block, caller = runtime.caller] {
        checkStillThere(runtime, address, block, caller);
    });
}

void checkFillValue(Runtime& runtime, int value) {
    const auto byte = static_cast<uint8_t>(value);
    const uint32_t word = byte * 0x01010101U;
    if (word == static_cast<uint32_t>(value)) return; // such as 0 and -1
    const machine::LocationId location = runtime.here();
    const bool isFloat = passesFloatSecond(runtime.device.sources.textAt(location), "cudaMemset");
    if (!isFloat && value >= INT8_MIN && value <= UINT8_MAX) return;
    runtime.log.finding(checkers::asWarning(
        {FindingKind::badCopy,
         "memset of more than a byte",
         fmt::format("cudaMemset writes one byte over and over, here {:#04x}. So each {} becomes {}, not {}.", byte,
                     isFloat ? "float" : "int",
                     isFloat ? fmt::format("{:g}", std::bit_cast<float>(word)) : std::to_string(static_cast<int>(word)),
                     isFloat ? "the number that the call has" : std::to_string(value)),
         "It suits 0, and -1 for integers. Could a small kernel fill in any other value?",
         {location}}));
}

bool wasFreedMeanwhile(Runtime& runtime, const End& end, const Work& work) {
    if (end.region == nullptr || !end.region->released) return false;
    reportUseAfterFree(runtime, *end.region, runtime.locate(work.trace));
    return true;
}

std::optional<checkers::Finding> ignoredPitch(Runtime& runtime, const End& end, const Box& box, const Work& work) {
    if (end.region == nullptr || end.region->pitch == 0) return std::nullopt;
    const Region& region = *end.region;
    const bool isPacked = box.height > 1 ? end.place.rowPitch == region.rowBytes
                                         : box.width == region.rowBytes * (region.size / region.pitch);
    if (!isPacked) return std::nullopt;
    return checkers::Finding{
        FindingKind::badCopy,
        "copy that ignores the pitch",
        fmt::format("This copy takes the rows of {} to be {} apart, which is their width. They were allocated with a "
                    "pitch of {}.",
                    hostName(runtime.device.sources, region), counted(region.rowBytes, "byte"), region.pitch),
        "cudaMemcpy2D takes a pitch for each side. Does the device's side get the one from the allocation?",
        {runtime.locate(work.trace)}};
}

} // namespace warpwise::engine
