#include "simulator/checkers/transfer_wording.h"

#include "simulator/checkers/wording.h"

#include <fmt/format.h>

namespace warpwise::checkers {
namespace {

using machine::Transfer;

// In the order of Transfer::Kind.
struct TransferWords {
    const char* name;
    const char* wait;
    const char* advice;
};
constexpr TransferWords transferWords[] = {
    {"copy", "wait",
     "A barrier does not wait for an asynchronous copy, and a wait covers only a thread's own copies. Do a commit, a "
     "wait and a barrier come before the use, in that order?"},
    {"bulk copy", "wait_group",
     "A barrier does not wait for a bulk copy. Does the thread that started it commit it, and then wait with "
     "cp.async.bulk.wait_group.read?"},
    {"wgmma", "wgmma.wait_group",
     "A tile is free again once its product has been awaited. Is there a wgmma.wait_group before the barrier or the "
     "arrival that hands it back?"}};

const TransferWords& wordsFor(const Transfer& transfer) {
    return transferWords[static_cast<size_t>(transfer.kind)];
}

std::string placeOf(const machine::Launch& launch, const machine::Region& region, uint32_t offset, unsigned size) {
    return ArrayName(launch, &region, region.description, region.kind, size).place(offset);
}

void addLinesOf(machine::Site site, std::vector<machine::LocationId>& lines) {
    lines.push_back(site.location());
    addCaller(site, lines);
}

std::string adviceOnMbarrier(const machine::Launch& launch, const Transfer& transfer,
                             std::vector<machine::LocationId>& lines) {
    const machine::Mbarrier& barrier = *transfer.barrier;
    const std::string name = placeOf(launch, *barrier.region, barrier.offset, sizeof(uint64_t));
    if (transfer.inFlight != 0 && transfer.kind == Transfer::Kind::bulkCopy &&
        barrier.phases.count > transfer.phaseAtIssue) {
        lines.push_back(barrier.expectedBytesAt);
        return fmt::format(
            "The phase of {} ended without this copy. Does expect_tx count the bytes of all the copies that name it?",
            name);
    }
    if (barrier.repeatedWaitAt != machine::noLocation) {
        lines.push_back(barrier.repeatedWaitAt);
        return fmt::format("The wait on {} asked for a phase of {} that had ended before. Does its parity flip each "
                           "time that the barrier is used?",
                           lineOf(launch.device.sources, barrier.repeatedWaitAt), name);
    }
    return fmt::format("This copy is done when its phase of {} ends. Does this thread wait for that phase, with the "
                       "right parity, or for a thread that has?",
                       name);
}

std::string adviceOnTransfer(const machine::Launch& launch, const Transfer& transfer,
                             std::vector<machine::LocationId>& lines) {
    if (transfer.barrier != nullptr) return adviceOnMbarrier(launch, transfer, lines);
    const TransferWords& words = wordsFor(transfer);
    if (transfer.passedOverAt == machine::noLocation || transfer.inFlight == 0) return words.advice;
    lines.push_back(transfer.passedOverAt);
    const std::string wait =
        fmt::format("The {} on {}", words.wait, lineOf(launch.device.sources, transfer.passedOverAt));
    if (!transfer.groupsLeft)
        return fmt::format("{} covers only what was committed, and this {} was not. Is a commit missing before it?",
                           wait, words.name);
    return fmt::format("{} leaves {} in flight, with this {}. How many groups have been committed after its own? Only "
                       "that many may be left.",
                       wait, counted(*transfer.groupsLeft, "group"), words.name);
}

} // namespace

Finding wordEarlyAccess(const machine::Launch& launch, const machine::Access& access, unsigned lane,
                        const Transfer& transfer, bool transferWrites) {
    const bool reads = access.kind() == machine::AccessKind::load;
    const std::string thread = threadName(launch.request, access.warp->threadOf(lane));
    const std::string action =
        access.transfer == nullptr
            ? fmt::format("{} {}", capitalised(thread), reads ? "read" : "wrote")
            : fmt::format("A {} by {} {}", wordsFor(*access.transfer).name, thread, reads ? "reads" : "writes");
    Finding finding{FindingKind::missingSync,
                    reads ? "read too early" : "written too early",
                    fmt::format("{} {} on {}, while the {} on {} may still be {} it.{}", action,
                                placeOf(launch, *access.region, access.offsets[lane], access.size),
                                lineOf(launch.device.sources, access.line()), wordsFor(transfer).name,
                                lineOf(launch.device.sources, transfer.site.lineOfUse()),
                                transferWrites ? "writing" : "reading", access.transfer == nullptr ? "{others}" : ""),
                    {},
                    {access.line(), transfer.site.lineOfUse()}};
    finding.advice = adviceOnTransfer(launch, transfer, finding.locations);
    addLinesOf(access.site, finding.locations);
    addLinesOf(transfer.site, finding.locations);
    return finding;
}

Finding wordMissingProxyFence(const machine::Launch& launch, const machine::Access& read, uint32_t offset,
                              machine::ThreadId writer, machine::LocationId writtenAt) {
    Finding finding{
        FindingKind::missingSync,
        "missing proxy fence",
        fmt::format("{} wrote {} on {}, and the {} on {} reads it, with no proxy fence between the two.",
                    capitalised(threadName(launch.request, writer)),
                    placeOf(launch, *read.region, offset, sizeof(uint32_t)), lineOf(launch.device.sources, writtenAt),
                    wordsFor(*read.transfer).name, lineOf(launch.device.sources, read.site.lineOfUse())),
        "Bulk copies and wgmma reach shared memory by another path, the async proxy, which a barrier alone does not "
        "order. Does each thread that writes run fence.proxy.async before the barrier?",
        {read.site.lineOfUse(), writtenAt}};
    addLinesOf(read.site, finding.locations);
    return finding;
}

} // namespace warpwise::checkers
