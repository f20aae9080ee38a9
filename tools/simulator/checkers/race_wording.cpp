#include "simulator/checkers/race_wording.h"

#include "simulator/checkers/wording.h"

#include <fmt/format.h>

namespace warpwise::checkers {
namespace {

std::string_view verbOf(const RaceSide& side) {
    return !side.writes ? "read" : side.isAtomic ? "atomically updated" : "wrote";
}

std::string adviceOn(const Race& race) {
    const machine::ThreadId later = race.later.thread.value_or(machine::ThreadId());
    const machine::ThreadId earlier = race.earlier.thread.value_or(later);
    const bool sameLine = race.earlier.location == race.later.location;
    if (race.sameValue)
        return "Both store the same value, which is safe for a flag. Otherwise, do two threads compute the same index?";
    if (race.isTolerated()) {
        return "If the read needs the final value, is a __syncthreads() or a second launch missing before it? It is "
               "fine only as a hint, such as the first guess of a compare-and-swap loop.";
    }
    if (race.earlier.isAtomic && race.later.isAtomic) {
        return "An atomic with the scope of a block, such as atomicAdd_block, is atomic only within that block. Should "
               "it have the scope of the device?";
    }
    if (race.lacksAcquire) {
        return "The other thread fenced and raised a flag, and this one saw the flag. The reader needs a fence too. Is "
               "there a __threadfence() between reading the flag and this line?";
    }
    if (race.kernelUsesAtomics && race.region->isGlobal() && !race.earlier.isAtomic && !race.later.isAtomic) {
        return "Should this be an atomic too? If a lock or a counter is meant to guard it, is there a __threadfence() "
               "between the write and the atomic that passes it on?";
    }
    if (race.earlier.writes && race.later.writes && sameLine) {
        return "Whichever comes last wins. Should each thread have a place of its own, or should they combine their "
               "values with an atomic?";
    }
    if (earlier.block != later.block) {
        return "Blocks run in any order, and __syncthreads() does not reach across them. Should one thread alone have "
               "this element? If it is shared on purpose, does it need an atomic, a separate output array, or a second "
               "launch?";
    }
    if (sameLine) {
        return "Threads do not move in step, not even in one warp. If they all update one value, an atomic does that "
               "safely. "
               "If each reads a neighbour's, what makes the reads finish before the writes begin?";
    }
    if (!race.earlier.writes)
        return "A fast thread can overwrite a value that a slow one still needs. Is a __syncthreads() missing between "
               "the two?";
    return "Threads do not move in step, not even in one warp. Is a __syncthreads() missing between the two?";
}

} // namespace

Finding wordRace(const machine::Launch& launch, const Race& race) {
    const ArrayName array(launch, race.region, race.region->description, race.region->kind, race.size);
    const auto who = [&](const RaceSide& side) {
        return side.thread ? threadName(launch.request, *side.thread) : "another thread";
    };
    const auto where = [&](const RaceSide& side) {
        return race.earlier.location == race.later.location ? ""
                                                            : " on " + lineOf(launch.device.sources, side.location);
    };
    // Of several readers only the first is remembered. When that is the writer itself, it leads the sentence.
    const auto [first, second] =
        race.earlier.thread ? std::pair(race.earlier, race.later) : std::pair(race.later, race.earlier);
    const Finding finding{
        FindingKind::race,
        race.region->isGlobal() ? "race in global memory" : "race in shared memory",
        fmt::format("{} {} {}{}, and {} {} it{}. Nothing decides which comes first.", capitalised(who(first)),
                    verbOf(first), array.place(race.offset), where(first), who(second), verbOf(second), where(second)),
        adviceOn(race),
        {race.later.location, race.earlier.location}};
    return race.isTolerated() ? asWarning(finding) : finding;
}

} // namespace warpwise::checkers
