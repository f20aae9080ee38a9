#include "grader/evidence.h"

#include <algorithm>

namespace warpwise {

void Evidence::add(const std::vector<Finding>& findings) {
    const auto isOtherError = [](const Finding& one) {
        return one.severity == Severity::error && one.kind != FindingKind::leak;
    };
    for (const Finding& finding : findings) {
        stop = std::max(stop, finding.stop);
        if (finding.severity != Severity::error) continue;
        if (finding.kind == FindingKind::requirement || finding.kind == FindingKind::overBudget) {
            shortfalls.push_back(finding);
        } else if (finding.kind != FindingKind::leak) {
            mistakes.push_back(finding);
        } else if (std::ranges::none_of(findings, isOtherError)) {
            // Otherwise it may follow from that error, as from a free of the wrong pointer or an early exit.
            leaks.push_back(finding);
        }
    }
}

bool Evidence::wasThwarted() const {
    // After these, every thread still does all that it was written to do.
    constexpr std::array runsOn = {FindingKind::race, FindingKind::uninitializedRead, FindingKind::warpMask,
                                   FindingKind::missingSync, FindingKind::wrongResult};
    return launchedInVain ||
           std::ranges::any_of(mistakes, [&](const Finding& one) { return std::ranges::count(runsOn, one.kind) == 0; });
}

void Evidence::add(const Evidence& other) {
    for (const auto list : {&Evidence::mistakes, &Evidence::shortfalls, &Evidence::leaks, &Evidence::blemishes})
        (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
    kernelsWork = kernelsWork || other.kernelsWork;
    launchedInVain = launchedInVain || other.launchedInVain;
    if (!hostWorks) hostWorks = other.hostWorks;
    if (!missingMethod) missingMethod = other.missingMethod;
    stop = std::max(stop, other.stop);
}

} // namespace warpwise
