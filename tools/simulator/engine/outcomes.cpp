#include "simulator/engine/outcomes.h"

#include "simulator/checkers/wording.h"

#include <fmt/format.h>

namespace warpwise::engine {

using machine::Outcome;

cudaError_t errorOf(Outcome::Kind kind) {
    switch (kind) {
        case Outcome::Kind::illegalAddress: return cudaErrorIllegalAddress;
        case Outcome::Kind::misalignedAddress: return cudaErrorMisalignedAddress;
        case Outcome::Kind::failedAssertion: return cudaErrorAssert;
        case Outcome::Kind::trapped: return cudaErrorLaunchFailure;
        default: return cudaSuccess;
    }
}

std::optional<checkers::Finding> findingOf(const Outcome& outcome, const machine::LaunchRequest& request,
                                           bool isOverBudget) {
    const std::string& kernel = request.kernel->name;
    const std::string thread = checkers::threadName(request, outcome.thread);
    const auto finding = [&](FindingKind kind, const char* title, std::string message, const char* advice) {
        return checkers::Finding{kind, title, std::move(message), advice, outcome.locations};
    };
    switch (outcome.kind) {
        case Outcome::Kind::failedAssertion:
            return finding(
                FindingKind::crash, "failed assertion",
                fmt::format("In {}, {} found that assert({}) does not hold.", kernel, thread, outcome.detail),
                "That stops the kernel, and every later call fails. What values does this thread have here?");
        case Outcome::Kind::trapped:
            return finding(FindingKind::crash, "trap",
                           fmt::format("In {}, {} stopped the kernel with a trap.", kernel, thread),
                           "Every later call fails. What leads this thread here?");
        case Outcome::Kind::deadlock:
            return finding(FindingKind::barrierDivergence, "barrier that never fills",
                           fmt::format("In {}, every thread of {} waits at a barrier that the others will never reach.",
                                       kernel, checkers::blockName(request, outcome.thread.block)),
                           "Do the barriers' numbers and thread counts match the threads that come?");
        case Outcome::Kind::outOfSteps:
            return finding(FindingKind::hang, "endless kernel",
                           fmt::format("In {}, {} was still in this loop when the simulator's budget of steps ran out.",
                                       kernel, thread),
                           "What makes the loop end, and can that happen for this thread? If it is only long, TIMEOUT= "
                           "allows more.");
        case Outcome::Kind::waitedInVain:
            return finding(
                FindingKind::hang, "endless wait",
                fmt::format("In {}, {} kept waiting in this loop for a value that no other thread changed.", kernel,
                            thread),
                "Which thread should set the flag or release the lock, and does it get there on every path?");
        case Outcome::Kind::outOfTime:
            if (isOverBudget) {
                return finding(
                    FindingKind::overBudget, "too much work",
                    fmt::format("The kernels had taken all the steps that a check allows, and {} was still "
                                "at work.",
                                kernel),
                    "Do many threads repeat the same work? How does the number of steps grow with the size?");
            }
            return finding(FindingKind::hang, "out of time", fmt::format("Time ran out while {} was running.", kernel),
                           "The simulator is far slower than a GPU. Would less data do? TIMEOUT= allows more seconds.");
        case Outcome::Kind::tooMuchOutput:
            return finding(FindingKind::limit, "too much output",
                           fmt::format("{} printed more than {} MiB.", kernel, machine::limits::printedBytes >> 20),
                           "Should only some threads print?");
        case Outcome::Kind::unsupported:
            return finding(FindingKind::unsupported, "not simulated",
                           fmt::format("{} uses {}, which the simulator does not have.", kernel, outcome.detail),
                           "This is no verdict on your program. It may run on a GPU.");
        default: return std::nullopt;
    }
}

} // namespace warpwise::engine
