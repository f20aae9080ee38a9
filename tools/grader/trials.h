// Runs an exercise's trials: starts their judge, and does what it asks. tools/grader/trial/wire.h has the messages.
#pragma once

#include "grader/evidence.h"
#include "grader/trial_calls.h"

namespace warpwise {

enum class Purpose {
    verdict, ///< Stops at the first failure.
    mark,    ///< Goes on past leaks, blemishes and shortfalls, up to the first mistake.
    method,  ///< Passes over mistakes, and stops at the first shortfall.
};

struct TrialsRequest {
    fs::path judge;
    Target target;
    unsigned seed;
    Allowance allowance;
    Purpose purpose = Purpose::verdict;
    bool kernelsMustWork = false; ///< Even if no trial launches one.
    bool hostMayWork = false;
    bool shrinks = false;
    std::optional<int> onlyCase{}; ///< Counted from 0.
};

struct TrialsOutcome {
    bool passed() const { return !hasErrors(findings); }

    // These end with the first failure, whatever the purpose.
    int calls = 0;
    std::string lastCall;
    std::optional<TrialCase> trialCase;
    std::vector<Finding> findings;
    std::vector<std::string> notes;
    std::vector<Usage> usages;

    Evidence evidence;
};

int countCases(const fs::path& judge);

/// Throws if the trials themselves are at fault.
TrialsOutcome runTrials(const TrialsRequest& request, TrialCaller& caller);

} // namespace warpwise
