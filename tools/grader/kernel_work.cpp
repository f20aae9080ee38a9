#include "grader/kernel_work.h"

#include <algorithm>

#include <fmt/format.h>

namespace warpwise {
namespace {

/// A search may stop early, and a small array of parameters may reach a kernel as its arguments.
constexpr long long leastShareRead = 16;
constexpr long long bytesThatFitInArguments = 256;

/// One that the function may update counts only if it did, since it may be no more than an output that starts at 0.
std::vector<const trial::wire::Argument*> inputsOf(const TrialCall& trial) {
    const std::vector<std::string>& after = trial.outcome.result.buffers;
    std::vector<const trial::wire::Argument*> inputs;
    for (std::size_t i = 0; i < trial.call.arguments.size(); ++i) {
        const trial::wire::Argument& argument = trial.call.arguments[i];
        const bool varies = argument.bytes.size() > argument.elementSize &&
                            !argument.bytes.starts_with(std::string_view(argument.bytes).substr(argument.elementSize));
        const bool wasUpdated = i < after.size() && after[i] != argument.bytes;
        if (argument.role == trial::Role::input || (argument.role == trial::Role::inout && varies && wasUpdated))
            inputs.push_back(&argument);
    }
    return inputs;
}

bool readsInputs(const TrialCall& trial) {
    return trial.outcome.execution.log.count("loaded_bytes") * leastShareRead >= trial.inputBytes();
}

Finding hostDoesTheWork(const std::string& message) {
    return {FindingKind::requirement, "the host does the work", message,
            "The exercise is to compute on the device. The host may finish a few partial results, but which loop over "
            "the data could become a kernel?"};
}

} // namespace

long long TrialCall::inputBytes() const {
    long long bytes = 0;
    for (const trial::wire::Argument* input : inputsOf(*this)) bytes += std::ssize(input->bytes);
    return bytes;
}

bool kernelsProduce(const SimulatorLog& log) {
    return log.count("storing_threads") + log.count("prints") > 0;
}

bool kernelsWorkIn(const TrialCall& trial) {
    return kernelsProduce(trial.outcome.execution.log) && readsInputs(trial);
}

std::optional<Finding> judgeReading(const TrialCall& trial) {
    if (readsInputs(trial) || trial.inputBytes() <= bytesThatFitInArguments) return std::nullopt;
    return hostDoesTheWork(fmt::format("The results are right, but the inputs have {} bytes, and kernels read {}.",
                                       trial.inputBytes(), trial.outcome.execution.log.count("loaded_bytes")));
}

std::optional<Finding> judgeFetching(const TrialCall& trial, TrialCaller& caller) {
    long long elements = 0;
    for (const trial::wire::Argument* input : inputsOf(trial))
        elements += static_cast<long long>(input->bytes.size() / input->elementSize);
    if (elements == 0) return std::nullopt;

    const Type& returned = caller.signatureOf(trial.call).result;
    bool resultsAreOnHost = returned.base != "void";
    // A byte for each element is a quarter of an array of ints: room for any sum of a block or a warp, and for a
    // histogram of each block.
    long long allowed = std::max(elements, bulkBytes);
    for (const trial::wire::Argument& argument : trial.call.arguments) {
        const bool isResult = argument.role == trial::Role::output || argument.role == trial::Role::inout;
        if (!isResult || argument.memory == trial::Memory::device) continue;
        resultsAreOnHost = true;
        allowed += std::ssize(argument.bytes);
    }

    long long inBulk = 0;
    long long otherwise = 0;
    for (const Fetch& fetch : trial.outcome.execution.log.fetches) {
        if (!resultsAreOnHost && !fetch.precedesWork && fetch.bytes > 0) continue; // It cannot reach the results.
        (fetch.isCopy && fetch.bytes >= bulkBytes ? inBulk : otherwise) += fetch.bytes;
    }
    if (inBulk + otherwise < allowed) return std::nullopt;
    // A student who is debugging copies an array only to print it.
    const auto ignoresBulk = [&] {
        const CallOutcome garbled = caller.perform(trial.call, Target::findings, Instrumentation::perturbCopies);
        return haveSameResults(trial.call, garbled.result, trial.outcome.result);
    };
    if (otherwise < allowed && ignoresBulk()) return std::nullopt;
    return hostDoesTheWork(fmt::format("For inputs of {} bytes, {} bytes went to the host on the way to the results.",
                                       trial.inputBytes(), inBulk + otherwise));
}

bool haveSameResults(const trial::wire::Call& call, const trial::wire::Result& a, const trial::wire::Result& b) {
    if (a.buffers.size() != b.buffers.size() || a.returned != b.returned) return false;
    for (std::size_t i = 0; i < a.buffers.size(); ++i) {
        if (call.arguments[i].role != trial::Role::input && a.buffers[i] != b.buffers[i]) return false;
    }
    return true;
}

} // namespace warpwise
