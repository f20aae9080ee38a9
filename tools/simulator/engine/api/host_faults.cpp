// What goes wrong in the host's own code.
#include "simulator/checkers/wording.h"
#include "simulator/engine/api/api.h"

#include <fmt/format.h>
#include <unistd.h>
#include <csignal>

namespace warpwise::engine {
namespace {

checkers::Finding wordTouch(Runtime& runtime, const machine::Region& region, uint64_t address, bool writes) {
    const machine::SourceMap& sources = runtime.device.sources;
    const std::string name = checkers::hostName(sources, region);
    const char* verb = writes ? "wrote to" : "read";
    if (!region.isOnHost()) {
        return {FindingKind::devicePointerOnHost,
                "device pointer on the host",
                fmt::format("The host {} {}, which is in the device's memory.", verb, name),
                "The host can hold such a pointer and pass it on, but not follow it. Which cudaMemcpy would move the "
                "data across?",
                {runtime.here()}};
    }
    if (region.released) {
        const machine::LocationId freed = machine::resolve(region.releasedAt);
        checkers::Finding finding{
            FindingKind::useAfterFree,
            "use after free",
            fmt::format("The host {} {}, which was released on {}.", verb, name, checkers::lineOf(sources, freed)),
            "What is the last use of this memory?",
            {runtime.here(), freed}};
        checkers::blameDestructor(sources, region, finding);
        return finding;
    }
    return {FindingKind::crash,
            "crash",
            fmt::format("The host {} byte {} of {}, which has {}.", verb, static_cast<int64_t>(address - region.base),
                        name, checkers::counted(region.size, "byte")),
            "Does the allocation count bytes, and does the index stay below the number of elements?",
            {runtime.here()}};
}

checkers::Finding wordCrash(Runtime& runtime, const protocol::HostFault& fault) {
    const int signal = fault.signal;
    constexpr uint64_t nearNull = 1 << 16;
    checkers::Finding finding{FindingKind::crash, "crash", {}, {}, {runtime.here()}};
    if (fault.isInCopy) {
        finding = {FindingKind::badCopy, "bad copy", "This copy ran into host memory that the program may not touch.",
                   "Is the host's pointer set, and is its array as large as the copy?", finding.locations};
    } else if (signal == SIGABRT) {
        finding.message =
            "The host's code aborted: an assert failed, an exception went uncaught, or the heap was damaged.";
        finding.advice = "What did it print on standard error?";
    } else if (signal == SIGFPE) {
        finding.message = "The host's code divided an integer by zero.";
        finding.advice = "When can the divisor be 0?";
    } else if (signal == SIGSEGV || signal == SIGBUS) {
        finding.message = fault.address < nearNull ? "The host's code followed a null or unset pointer."
                                                   : "The host's code touched memory that is not its own.";
        finding.advice = "Is every pointer here set, and every index in range? A very large local array also does "
                         "this: it overflows the stack.";
    } else {
        finding.message = "The host's code reached a place that the compiler thought unreachable.";
        finding.advice = "Does a function end without returning its value?";
    }
    return finding;
}

bool isMapped(const machine::Region& region, uint64_t address) {
    const auto pageSize = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    return region.isOnHost() && !region.released && address - region.base < machine::roundUp(region.size + 1, pageSize);
}

machine::Region* regionAt(Runtime& runtime, uint64_t address) {
    return machine::address::isGlobal(address) ? runtime.device.memory.nearest(address) : nullptr;
}

} // namespace

void api::handleFault(Runtime& runtime, protocol::HostFault fault, HostPointer<bool> needsSingleStep) {
    machine::Region* region = fault.signal == SIGSEGV ? regionAt(runtime, fault.address) : nullptr;
    if (region == nullptr) runtime.stopProgram(wordCrash(runtime, fault));
    if (!isMapped(*region, fault.address))
        runtime.stopProgram(wordTouch(runtime, *region, fault.address, fault.isWrite));
    needsSingleStep.set(
        runtime.guard.onFault(*region, fault.address - region->base, fault.isWrite, fault.canSingleStep));
}

void api::openForSystemCall(Runtime& runtime, const void* buffer, size_t bytes, bool writes) {
    const auto address = reinterpret_cast<uint64_t>(buffer);
    machine::Region* region = regionAt(runtime, address);
    require(region != nullptr && isMapped(*region, address));
    runtime.guard.openFor(*region, {address - region->base, address - region->base + bytes}, writes);
}

void api::closeGuard(Runtime& runtime) {
    runtime.guard.close();
}

void api::reportHostFree(Runtime& runtime, const void* pointer) {
    runtime.allocations.reportFreeByTheHost(pointer);
}

void api::noteClockReading(Runtime& runtime, uint64_t number) {
    runtime.hostClock.onReading(number);
}

void api::reportTimeUp(Runtime& runtime) {
    runtime.stopProgram({FindingKind::hang,
                         "out of time",
                         "Time ran out while the host's code was here.",
                         "What makes this loop or wait end? If the program is only long, TIMEOUT= allows more seconds.",
                         {runtime.here()}});
}

} // namespace warpwise::engine
