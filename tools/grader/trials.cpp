#include "grader/trials.h"

#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "course/vocabulary.h"
#include "grader/requirements.h"
#include "sandbox/descriptor.h"

namespace warpwise {
namespace {

namespace wire = trial::wire;
using Kind = wire::Request::Kind;

/// The judge waits for all the calls, so it may take this many times as long as one.
constexpr double judgeTimeFactor = 50;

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

class Conversation {
public:
    Conversation(TrialCaller& caller, Target target) : caller_(caller), target_(target) {}

    /// Whether the trials came to a conclusion before the judge hung up.
    bool serve(int socket) {
        while (const auto request = wire::receive<wire::Request>(socket)) {
            if (request->kind == Kind::done) return true;
            const wire::Answer answer = answerTo(*request);
            if (!outcome_.passed()) {
                if (!calls_.empty()) outcome_.tellingCall = calls_[subject_].call;
                return true;
            }
            if (!outcome_.tellingCall && !calls_.empty()) outcome_.tellingCall = calls_[0].call;
            wire::send(socket, answer);
        }
        return false;
    }

    const TrialsOutcome& outcome() const { return outcome_; }

private:
    struct PastCall {
        wire::Call call;
        CallOutcome outcome;
        std::optional<SimulatorLog> costs;
    };

    wire::Answer answerTo(const wire::Request& request) {
        if (request.kind == Kind::fault)
            throw std::runtime_error("The exercise has a mistake in its trial " + request.name);
        if (request.kind == Kind::call) return perform(request.call);
        if (request.kind == Kind::target) return {.number = target_ == Target::gpu ? 1 : 0};
        if (request.kind == Kind::speed) {
            if (target_ == Target::gpu)
                outcome_.notes.push_back(speedOf(request.call, static_cast<double>(request.limit)));
            return {};
        }
        if (request.kind == Kind::failure) {
            const wire::Failure& failure = request.failure;
            note({{failure.kind, failure.title, failure.message, failure.advice, {}, failure.picture}});
            return {};
        }
        if (target_ == Target::gpu && request.kind != Kind::printed) return {.isKnown = false};
        PastCall& past = calls_.at(request.run);
        subject_ = request.run;
        outcome_.lastCall = caller_.describe(past.call);
        return answerAbout(past, request);
    }

    wire::Answer answerAbout(PastCall& past, const wire::Request& request) {
        const SimulatorLog& log = past.outcome.execution.log;
        wire::Answer answer;
        switch (request.kind) {
            case Kind::count:
                answer.number = (request.name.starts_with(costPrefix) ? costsOf(past) : log).count(request.name);
                break;
            case Kind::launches: answer.launches = launchesIn(log); break;
            case Kind::prints:
                for (const DevicePrint& print : log.prints) {
                    answer.prints.push_back({dimOf(print.block), dimOf(print.thread), print.text});
                }
                break;
            case Kind::printed: answer.printed = past.outcome.execution.outcome.out; break;
            case Kind::tamper: answer.number = dependsOnKernels(past) ? 1 : 0; break;
            case Kind::budget: holdToBudget(past, request); break;
            default: throw std::logic_error("The judge sent an unknown request.");
        }
        return answer;
    }

    wire::Answer perform(wire::Call call) {
        if (target_ == Target::gpu) call.device = {};
        outcome_.lastCall = caller_.describe(call);
        subject_ = calls_.size();
        calls_.push_back({call, caller_.perform(call, target_), std::nullopt});
        const CallOutcome& outcome = calls_.back().outcome;
        note(outcome.execution.findings);
        if (outcome.execution.log.truncated.contains("launch")) note({tooManyLaunches()});

        const Signature& signature = caller_.signatureOf(call);
        const std::optional<NumberType> returned = numberTypeOf(signature.result.base);
        wire::Answer answer{.run = outcome_.calls++,
                            .result = outcome.result,
                            .returnsFloat = returned && returned->isFloat,
                            .launches = launchesIn(outcome.execution.log)};
        for (const Parameter& parameter : signature.parameters) answer.names.push_back(parameter.name);
        return answer;
    }

    /// Ungraded, so a card too small for the large buffers costs the student nothing.
    std::string speedOf(const wire::Call& call, double bytes) {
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

    void holdToBudget(PastCall& past, const wire::Request& request) {
        const Requirement budget{
            "", std::string(costPrefix) + request.name, "", {}, request.limit, request.failure.advice};
        if (const auto finding = judgeRequirement(budget, costsOf(past))) note({*finding});
    }

    /// A call that breaks under tampering has no results, and so differs too.
    bool dependsOnKernels(const PastCall& past) {
        const wire::Result tampered = caller_.perform(past.call, target_, Twist::tamper).result;
        const wire::Result& honest = past.outcome.result;
        if (tampered.buffers.size() != honest.buffers.size() || tampered.returned != honest.returned) return true;
        for (std::size_t i = 0; i < honest.buffers.size(); ++i) {
            if (past.call.arguments[i].role != trial::Role::input && tampered.buffers[i] != honest.buffers[i])
                return true;
        }
        return false;
    }

    void note(const std::vector<Finding>& findings) {
        for (Finding finding : findings) {
            finding.trial = outcome_.lastCall;
            outcome_.findings.push_back(std::move(finding));
        }
    }

    TrialCaller& caller_;
    Target target_;
    std::vector<PastCall> calls_;
    std::size_t subject_ = 0; ///< The call that the judge last made or asked about.
    TrialsOutcome outcome_;
};

} // namespace

TrialsOutcome runTrials(const fs::path& judge, TrialCaller& caller, Target target, unsigned seed,
                        const Allowance& allowance) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    // Declared first: leaving this function must hang up, which ends the judge, before it waits for the judge.
    std::future<Outcome> judging;
    Descriptor ours(ends[0]);
    judging = std::async(std::launch::async, [&, theirs = Descriptor(ends[1])]() mutable {
        const Descriptor line = std::move(theirs);
        return runProcess({.arguments = {judge},
                           .environment = {{"WARPWISE_SEED", std::to_string(seed)}},
                           .input = line.get(),
                           .limits = {.seconds = judgeTimeFactor * allowance.limits.seconds}});
    });

    Conversation conversation(caller, target);
    const bool concluded = conversation.serve(ours.get());
    ours.close();
    const Outcome ending = judging.get();
    if (!concluded) {
        throw std::runtime_error("The exercise's trials ended early, with status " + std::to_string(ending.exitCode) +
                                 ".\n" + (ending.out + ending.err).substr(0, 2000));
    }
    if (conversation.outcome().calls == 0) throw std::runtime_error("The exercise's trials never call your code.");
    return conversation.outcome();
}

} // namespace warpwise
