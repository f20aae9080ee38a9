// Runs an exercise's trials: starts their judge, and does what it asks. tools/trial/wire.h has the messages.
#pragma once

#include "grader/trial_calls.h"

namespace warpwise {

struct TrialsOutcome {
    bool passed() const { return !hasErrors(findings); }

    int calls = 0;
    std::string lastCall;
    std::optional<trial::wire::Call> tellingCall; ///< The one that failed, or else the first, which is small.
    std::vector<Finding> findings;
    std::vector<std::string> notes;
};

/// Stops at the first failure. Throws if the trials themselves are at fault.
TrialsOutcome runTrials(const fs::path& judge, TrialCaller& caller, Target target, unsigned seed,
                        const Allowance& allowance);

} // namespace warpwise
