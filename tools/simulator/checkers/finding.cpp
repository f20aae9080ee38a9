#include "simulator/checkers/finding.h"

#include "simulator/checkers/wording.h"

#include <algorithm>

namespace warpwise::checkers {
namespace {

constexpr size_t mostThreadsCounted = 100'000;
constexpr long mostFindingsOfAKind = 3;

// A read that comes before the write it races with also finds nothing written, but the race is the cause.
bool followsFrom(const Finding& effect, const Finding& cause) {
    if (effect.kind == FindingKind::race && effect.isWarning())
        return cause.kind == FindingKind::race && cause.locations == effect.locations;
    if (effect.kind != FindingKind::uninitializedRead || cause.isWarning()) return false;
    if (cause.kind == FindingKind::barrierDivergence) return true;
    return cause.kind == FindingKind::race && std::ranges::count(cause.locations, effect.locations.at(0)) != 0;
}

} // namespace

void LaunchFindings::count(Entry& entry, machine::ThreadId thread) {
    if (entry.threads.size() <= mostThreadsCounted) {
        entry.threads.insert(thread.block * machine::limits::threadsPerBlock + thread.thread);
    }
}

std::vector<Finding> LaunchFindings::finish() const {
    std::vector<const Entry*> sorted;
    sorted.reserve(entries_.size());
    for (const Entry& entry : entries_) sorted.push_back(&entry);
    std::ranges::stable_sort(
        sorted, {}, [](const Entry* entry) { return std::pair(entry->finding.isWarning(), entry->finding.kind); });

    std::vector<Finding> findings;
    for (const Entry* entry : sorted) {
        Finding finding = entry->finding;
        if (std::ranges::count(findings, finding.kind, &Finding::kind) >= mostFindingsOfAKind) continue;
        if (std::ranges::any_of(findings, [&](const Finding& cause) { return followsFrom(finding, cause); })) continue;
        constexpr std::string_view marker = "{others}";
        if (const size_t at = finding.message.find(marker); at != std::string::npos) {
            const size_t others = entry->threads.size() - 1;
            const std::string number =
                (others >= mostThreadsCounted ? "at least " : "") + counted(others, "more thread");
            finding.message.replace(at, marker.size(), others == 0 ? "" : " So did " + number + ".");
        }
        findings.push_back(std::move(finding));
    }
    return findings;
}

} // namespace warpwise::checkers
