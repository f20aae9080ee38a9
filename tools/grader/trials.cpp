#include "grader/trials.h"

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "base/descriptor.h"
#include "grader/course/vocabulary.h"
#include "grader/kernel_work.h"
#include "grader/requirements.h"
#include "grader/wrong_element.h"

namespace warpwise {
namespace {

using Kind = trial::wire::Request::Kind;

/// The judge waits for all the calls, so it may take this many times as long as one.
constexpr double judgeTimeFactor = 50;
/// A search for a smaller case gives up a probe that takes more steps than this.
constexpr long long mostStepsOfAProbe = 50'000'000;

trial::Dim dimOf(const Dimensions& size) {
    return {size[0], size[1], size[2]};
}

std::vector<trial::Launch> launchesIn(const SimulatorLog& log) {
    std::vector<trial::Launch> launches;
    launches.reserve(log.launches.size());
    for (const Launch& launch : log.launches)
        launches.push_back({launch.kernel, dimOf(launch.grid), dimOf(launch.block)});
    return launches;
}

bool differsOnlyInLooks(const trial::wire::Failure& failure) {
    const bool hasNoField = !failure.wanted.empty() && !contains(failure.wanted, "{{");
    return hasNoField && ExpectedOutput(failure.wanted, std::nullopt).hasValuesOf(failure.printed, true);
}

/// With no mistake on the way.
bool isTooSlow(const Execution& execution) {
    const auto isOtherError = [](const Finding& finding) {
        return !finding.isWarning() && finding.kind != FindingKind::overBudget;
    };
    return (hasKind(execution.findings, FindingKind::overBudget) || execution.log.hasTooManyLaunches) &&
           std::ranges::none_of(execution.findings, isOtherError);
}

class Conversation {
public:
    Conversation(const TrialsRequest& request, TrialCaller& caller)
        : request_(request), target_(request.target), caller_(caller) {}

    /// Whether the trials came to a conclusion before the judge hung up.
    bool serve(int socket) {
        while (const auto request = trial::wire::receive<trial::wire::Request>(socket)) {
            if (request->kind == Kind::done) {
                judgeWork();
                return true;
            }
            const trial::wire::Answer answer = answerTo(*request);
            if (hasSeenEnough()) return true;
            trial::wire::send(socket, answer);
        }
        return false;
    }

    const TrialsOutcome& outcome() const { return outcome_; }

private:
    struct PastCall : TrialCall {
        std::optional<SimulatorLog> costs;
        std::map<std::string, std::size_t> usages{}; ///< Where each of its costs is among those of the outcome.
        bool isProbe = false;
    };

    bool hasSeenEnough() const {
        switch (request_.purpose) {
            case Purpose::verdict: return !outcome_.passed();
            case Purpose::mark: return !outcome_.evidence.mistakes.empty();
            default: return !outcome_.evidence.shortfalls.empty();
        }
    }

    trial::wire::Answer answerTo(const trial::wire::Request& request) {
        if (request.kind == Kind::fault)
            throw std::runtime_error("The exercise has a mistake in its trial " + request.name);
        if (request.kind == Kind::call) return perform(request.call);
        if (request.kind == Kind::probe) return probe(request.call);
        if (request.kind == Kind::target) return {.number = target_ == Target::gpu ? 1 : 0};
        if (request.kind == Kind::speed) {
            if (target_ == Target::gpu)
                outcome_.notes.push_back(speedOf(request.call, static_cast<double>(request.limit)));
            return {};
        }
        if (request.kind == Kind::failure) return take(request.failure, request.shrunk);
        if (target_ == Target::gpu && request.kind != Kind::printed) return {.isKnown = false};
        if (!calls_.at(request.run).isProbe) turnTo(request.run);
        return answerAbout(calls_.at(request.run), request);
    }

    trial::wire::Answer take(const trial::wire::Failure& failure, const trial::wire::Failure& shrunk) {
        const bool isBlemish = differsOnlyInLooks(failure);
        const bool isFirst = outcome_.passed();
        note({{failure.kind, failure.title, failure.message, failure.advice, {}, failure.picture}}, isBlemish);
        if (isFirst && request_.shrinks && failure.kind == FindingKind::wrongResult && failure.run >= 0)
            explain(shrunk.run >= 0 ? shrunk : failure, shrunk.run >= 0);
        return {.endsCase = !isBlemish && !failure.caseCanGoOn};
    }

    TrialCase caseOf(const TrialCall& made, bool hasFailed) const {
        return {.title = caller_.describe(made.call),
                .call = trial::wire::encode(made.call),
                .hasFailed = hasFailed,
                .printed = made.outcome.execution.outcome.out};
    }

    void explain(const trial::wire::Failure& failure, bool isShrunk) {
        const PastCall& made = calls_.at(failure.run);
        TrialCase& shown = outcome_.trialCase.emplace(caseOf(made, true));
        shown.isShrunk = isShrunk;
        shown.message = failure.element.sentence.empty() ? failure.message : failure.element.sentence;
        shown.picture = failure.picture;
        if (failure.element.argument >= 0) traceWrongElement(shown, made.call, failure.element, caller_);
    }

    /// One with a mistake of another kind is of no use.
    trial::wire::Answer probe(trial::wire::Call call) {
        const long long usualSteps = std::exchange(call.mostSteps, mostStepsOfAProbe);
        CallOutcome outcome = caller_.perform(call, target_);
        call.mostSteps = usualSteps;
        if (hasErrors(outcome.execution.findings)) return {.endsCase = true};
        calls_.push_back({{call, std::move(outcome)}, std::nullopt, {}, true});
        return answerToLatestCall();
    }

    trial::wire::Answer answerAbout(PastCall& past, const trial::wire::Request& request) {
        const SimulatorLog& log = past.outcome.execution.log;
        trial::wire::Answer answer;
        switch (request.kind) {
            case Kind::count:
                answer.number = (request.name.starts_with(costPrefix) ? costsOf(past) : log).count(request.name);
                break;
            case Kind::found:
                answer.number = std::ranges::count_if(past.outcome.execution.findings, [&](const Finding& finding) {
                    return nameOf(finding.kind) == request.name && finding.severity == Severity::error;
                });
                break;
            case Kind::launches: answer.launches = launchesIn(log); break;
            case Kind::prints:
                for (const records::Print& print : log.prints) {
                    answer.prints.push_back({dimOf(print.block), dimOf(print.thread), print.text});
                }
                break;
            case Kind::printed: answer.printed = past.outcome.execution.outcome.out; break;
            case Kind::tamper: answer.number = changesUnder(Instrumentation::perturbResults, past) ? 1 : 0; break;
            case Kind::dropProducts: answer.number = changesUnder(Instrumentation::dropProducts, past) ? 1 : 0; break;
            case Kind::budget: holdToBudget(past, request); break;
            case Kind::par: notePar(past, request); break;
            default: throw std::logic_error("The judge sent an unknown request.");
        }
        return answer;
    }

    trial::wire::Answer perform(trial::wire::Call call) {
        if (target_ == Target::gpu) call.device = {};
        calls_.push_back({{call, caller_.perform(call, target_)}, std::nullopt});
        turnTo(calls_.size() - 1);
        if (outcome_.passed()) ++outcome_.calls;
        if (!outcome_.trialCase) outcome_.trialCase = caseOf(calls_.back(), false);

        CallOutcome& outcome = calls_.back().outcome;
        if (request_.purpose != Purpose::verdict && outcome.execution.outcome.exceeded == Exceeded::output) {
            note(outcome.execution.findings, true);
            caller_.allowChatter();
            outcome = caller_.perform(call, target_);
        }
        if (call.mostSteps != 0 && isTooSlow(outcome.execution)) return {.endsCase = true};
        note(outcome.execution.findings);
        if (outcome.execution.log.hasTooManyLaunches) note({tooManyLaunches()});
        if (kernelsWorkIn(calls_.back())) outcome_.evidence.kernelsWork = true;
        if (!outcome.execution.log.launches.empty() && !kernelsProduce(outcome.execution.log))
            outcome_.evidence.launchedInVain = true;

        return answerToLatestCall();
    }

    trial::wire::Answer answerToLatestCall() const {
        const trial::wire::Call& call = calls_.back().call;
        const CallOutcome& outcome = calls_.back().outcome;
        const Signature& signature = caller_.signatureOf(call);
        const std::optional<NumberType> returned = numberTypeOf(signature.result.base);
        trial::wire::Answer answer{.endsCase = outcome.execution.wasCutShort() && request_.purpose != Purpose::method,
                                   .wantsShrinking = request_.shrinks,
                                   .run = static_cast<int>(calls_.size()) - 1,
                                   .result = outcome.result,
                                   .returnsFloat = returned && returned->isFloat,
                                   .launches = launchesIn(outcome.execution.log)};
        // What a call did before it broke can still show the method.
        for (std::size_t i = answer.result.buffers.size(); i < call.arguments.size(); ++i)
            answer.result.buffers.push_back(call.arguments[i].bytes);
        for (const Parameter& parameter : signature.parameters) answer.names.push_back(parameter.name);
        return answer;
    }

    /// Ungraded, so a card too small for the large buffers costs the student nothing.
    std::string speedOf(const trial::wire::Call& call, double bytes) {
        const std::string subject = "Speed, not graded: " + caller_.describe(call);
        try {
            const CallOutcome timed = caller_.perform(call, target_);
            if (hasErrors(timed.execution.findings))
                return subject + " could not be timed. " + timed.execution.findings[0].message;
            const double rate = bytes / timed.result.seconds;
            return fmt::format("{} took {:.3f} ms on this GPU, launch and wait included. That is {:.0f} GB/s, or "
                               "{:.0f}% of its memory's peak bandwidth.",
                               subject, 1e3 * timed.result.seconds, rate / 1e9,
                               100 * rate / timed.result.peakBytesPerSecond);
        } catch (const std::runtime_error& problem) {
            return subject + " could not be timed. " + problem.what();
        }
    }

    const SimulatorLog& costsOf(PastCall& past) {
        if (!past.costs) {
            const Execution execution = caller_.perform(past.call, Target::costs).execution;
            note(execution.findings);
            past.costs = execution.log;
        }
        return *past.costs;
    }

    void holdToBudget(PastCall& past, const trial::wire::Request& request) {
        const Requirement budget{
            "", std::string(costPrefix) + request.name, "", {}, request.limit, request.failure.advice};
        if (const auto finding = judgeRequirement(budget, costsOf(past))) note({*finding});
        usageOf(past, request).budget = request.limit;
    }

    /// A par must not change a verdict, so it alone never has the optimised build run.
    void notePar(PastCall& past, const trial::wire::Request& request) {
        if (!past.costs) throw std::runtime_error("The exercise's trials name a par for a run that has no budget.");
        Usage& usage = usageOf(past, request);
        usage.par = request.limit;
        usage.advice = request.failure.advice;
    }

    Usage& usageOf(PastCall& past, const trial::wire::Request& request) {
        const auto [place, isNew] = past.usages.try_emplace(request.name, outcome_.usages.size());
        if (isNew)
            outcome_.usages.push_back({request.name, costsOf(past).count(std::string(costPrefix) + request.name)});
        return outcome_.usages[place->second];
    }

    /// A call that breaks under tampering has no results, and so differs too.
    bool changesUnder(Instrumentation tampering, const PastCall& past) {
        const trial::wire::Result tampered = caller_.perform(past.call, target_, tampering).result;
        return !haveSameResults(past.call, tampered, past.outcome.result);
    }

    /// On each host function's largest call: for a small input, a few partial results are as much as the whole.
    void judgeWork() {
        const auto launches = [](const PastCall& past) { return !past.outcome.execution.log.launches.empty(); };
        if (target_ == Target::gpu || request_.hostMayWork) return;
        if (!request_.kernelsMustWork && std::ranges::none_of(calls_, launches)) return;
        std::map<std::string, std::size_t> largest;
        for (std::size_t i = 0; i < calls_.size(); ++i) {
            const trial::wire::Call& call = calls_[i].call;
            if (call.isLaunch || call.mostSteps != 0 || !call.earlier.empty() ||
                calls_[i].outcome.execution.wasCutShort())
                continue;
            std::size_t& best = largest.emplace(calls_[i].call.function, i).first->second;
            if (calls_[i].inputBytes() > calls_[best].inputBytes()) best = i;
        }
        for (const auto& [function, index] : largest) {
            std::optional<Finding> finding = judgeFetching(calls_[index], caller_);
            if (!finding && request_.purpose != Purpose::method) finding = judgeReading(calls_[index]);
            if (!finding) continue;
            turnTo(index);
            note({*finding});
            outcome_.evidence.hostWorks = outcome_.evidence.shortfalls.back();
            return;
        }
    }

    void turnTo(std::size_t call) {
        subject_ = call;
        if (outcome_.passed()) outcome_.lastCall = caller_.describe(calls_.at(call).call);
    }

    void note(std::vector<Finding> findings, bool areBlemishes = false) {
        for (Finding& finding : findings) finding.trial = calls_.empty() ? "" : caller_.describe(calls_[subject_].call);
        if (outcome_.passed()) {
            outcome_.findings.insert(outcome_.findings.end(), findings.begin(), findings.end());
            if (!outcome_.passed() && !calls_.empty()) outcome_.trialCase = caseOf(calls_[subject_], true);
        }
        if (areBlemishes) {
            outcome_.evidence.blemishes.push_back(findings.back());
        } else {
            outcome_.evidence.add(findings);
        }
    }

    const TrialsRequest& request_;
    Target target_;
    TrialCaller& caller_;
    std::vector<PastCall> calls_;
    std::size_t subject_ = 0; ///< The call that the judge last made or asked about.
    TrialsOutcome outcome_;
};

TrialsOutcome runCases(const std::string& spec, const TrialsRequest& request, TrialCaller& caller) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    // Declared first: leaving this function must hang up, which ends the judge, before it waits for the judge.
    std::future<Outcome> judging;
    Descriptor ours(ends[0]);
    judging = std::async(std::launch::async, [&, theirs = Descriptor(ends[1])]() mutable {
        const Descriptor line = std::move(theirs);
        return runProcess({.arguments = {request.judge, spec},
                           .environment = {{"WARPWISE_SEED", std::to_string(request.seed)}},
                           .input = line.get(),
                           .limits = {.seconds = judgeTimeFactor * request.allowance.limits.seconds}});
    });

    Conversation conversation(request, caller);
    const bool concluded = conversation.serve(ours.get());
    ours.close();
    const Outcome ending = judging.get();
    if (!concluded) {
        throw std::runtime_error("The exercise's trials ended early, with status " + std::to_string(ending.exitCode) +
                                 ".\n" + (ending.out + ending.err).substr(0, 2000));
    }
    return conversation.outcome();
}

} // namespace

int countCases(const fs::path& judge) {
    const Outcome outcome = runProcess({.arguments = {judge, "--count"}});
    const int count = outcome.succeeded() ? std::stoi(outcome.out) : 0;
    if (count == 0) throw std::runtime_error("The trials have no case.");
    return count;
}

TrialsOutcome runTrials(const TrialsRequest& request, TrialCaller& caller) {
    TrialsOutcome outcome;
    if (request.purpose == Purpose::method) {
        outcome = runCases("[method]", request, caller);
        if (outcome.calls > 0 && outcome.evidence.shortfalls.empty()) outcome.evidence.kernelsWork = true;
    }
    // Where an exercise has no case for the method, the requirements and budgets of its other cases stand for it.
    if (outcome.calls == 0)
        outcome = runCases(request.onlyCase ? std::to_string(*request.onlyCase) : "~[method]", request, caller);
    if (outcome.calls == 0) throw std::runtime_error("The exercise's trials never call your code.");
    return outcome;
}

} // namespace warpwise
