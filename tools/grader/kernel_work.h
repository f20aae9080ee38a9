// Judges whether a trial's results were the kernels' work, from the bytes that they read and those that the host got.
#pragma once

#include "grader/trial_calls.h"

namespace warpwise {

/// One call of a trial, and what came of it.
struct TrialCall {
    /// The bytes of the buffers whose values the results depend on.
    long long inputBytes() const;

    trial::wire::Call call;
    CallOutcome outcome;
};

/// Whether kernels stored or printed anything.
bool kernelsProduce(const SimulatorLog& log);

/// Whether they also read a fair part of the inputs, if there are any.
bool kernelsWorkIn(const TrialCall& trial);

/// For a call with right results: fails if the kernels read too little to have computed them.
std::optional<Finding> judgeReading(const TrialCall& trial);

/// Fails if the results depend on much data that went to the host. It may repeat the call.
std::optional<Finding> judgeFetching(const TrialCall& trial, TrialCaller& caller);

/// Whether the two runs of this call gave the same.
bool haveSameResults(const trial::wire::Call& call, const trial::wire::Result& a, const trial::wire::Result& b);

} // namespace warpwise
