#include "simulator/engine/stream_conflicts.h"

#include "simulator/checkers/wording.h"
#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <algorithm>

namespace warpwise::engine {
namespace {

using checkers::Purpose;
using checkers::Touch;
using machine::AccessKind;

bool conflict(const Touch& a, const Touch& b) {
    if (a.purpose == Purpose::poll || b.purpose == Purpose::poll) return false;
    return (a.kind != b.kind || a.kind == AccessKind::store) && a.overlaps(b);
}

// Whether one raised a flag that the other waited for. Footprints have no times, so all of the one then counts as
// coming before all of the other.
bool handsOver(const Work& producer, const Work& consumer) {
    if (producer.isKernel && !producer.result.hasFenced) return false;
    const bool mayPollByAtomics = consumer.wasSuspended || (producer.isKernel && consumer.result.hasFenced);
    return std::ranges::any_of(consumer.result.footprint, [&](const Touch& poll) {
        if (poll.purpose != Purpose::poll && !(poll.mayBePoll() && mayPollByAtomics)) return false;
        return std::ranges::any_of(producer.result.footprint, [&](const Touch& flag) {
            return flag.kind == (producer.isKernel ? AccessKind::atomic : AccessKind::store) && flag.overlaps(poll);
        });
    });
}

void report(Runtime& runtime, const Work& later, const Touch& mine, const Work& earlier, const Touch& theirs) {
    const machine::SourceMap& sources = runtime.device.sources;
    const machine::LocationId here = runtime.locate(later.trace);
    const machine::LocationId there = runtime.locate(earlier.trace);
    const auto verb = [](const Work& work, const Touch& touch) {
        return work.verb != nullptr ? work.verb : touch.writes() ? "writes" : "reads";
    };
    const bool areBranches = later.graphLaunch != 0 && later.graphLaunch == earlier.graphLaunch;
    runtime.log.finding(
        {FindingKind::missingSync,
         areBranches ? "branches that do not wait for each other" : "streams that do not wait for each other",
         fmt::format("{} on {} {} {}, which {} on {} {} in another {}. Nothing makes one wait for the other.",
                     checkers::capitalised(later.name), checkers::lineOf(sources, here), verb(later, mine),
                     checkers::hostName(sources, *mine.region), earlier.name, checkers::lineOf(sources, there),
                     verb(earlier, theirs), areBranches ? "branch of the graph" : "stream"),
         fmt::format(
             "{} run side by side. Should these share a stream, or should one wait for an event from the other?",
             areBranches ? "What different streams captured may" : "Different streams"),
         {here, there, mine.location, theirs.location}});
}

} // namespace

void reportConflicts(Runtime& runtime, Work& later, const std::deque<Work>& recent) {
    std::vector<const Work*> consumers;
    for (const Work& earlier : recent) {
        if (earlier.comesBefore(later.clock)) {
            later.acquired.join(earlier.acquired);
            continue;
        }
        if (handsOver(later, earlier)) consumers.push_back(&earlier);
        if (!handsOver(earlier, later)) continue;
        later.acquired.join(earlier.clock);
        later.acquired.join(earlier.acquired);
    }
    for (const Work& earlier : recent) {
        if (earlier.comesBefore(later.clock) || earlier.comesBefore(later.acquired)) continue;
        if (std::ranges::any_of(consumers, [&](const Work* consumer) { return consumer->comesBefore(earlier.clock); }))
            continue;
        for (const Touch& mine : later.result.footprint) {
            for (const Touch& theirs : earlier.result.footprint) {
                if (conflict(mine, theirs)) return report(runtime, later, mine, earlier, theirs);
            }
        }
    }
}

} // namespace warpwise::engine
