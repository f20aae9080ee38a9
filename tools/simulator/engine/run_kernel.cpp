#include "simulator/checkers/trace/recorder.h"
#include "simulator/checkers/wording.h"
#include "simulator/engine/kernels.h"
#include "simulator/engine/spreader.h"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <cstdio>

namespace warpwise::engine {
namespace {

// A GPU's first launch is slow. So is ours, or a time that includes the warm-up would look as good as any.
constexpr uint64_t coldStartSteps = 100'000;

using checkers::Finding;
using checkers::Kind;
using machine::Outcome;

machine::LaunchOptions optionsFor(Runtime& runtime, const machine::LaunchRequest& request, const Spreader& spreader) {
    using Time = std::chrono::steady_clock;
    machine::LaunchOptions options;
    options.stepBudget =
        static_cast<uint64_t>(std::clamp(machine::limits::steps * runtime.settings.stepScale, 1.0, 1e18));
    options.orderSeed = runtime.settings.orderSeed;
    options.keepGoing = [&runtime, &request, &spreader, lastReport = Time::now()](uint64_t blocksDone) mutable {
        if (!spreader.isWorker() && Time::now() - lastReport > std::chrono::seconds(1)) {
            lastReport = Time::now();
            runtime.log.progress(request.kernel->name, blocksDone, request.grid.count());
        }
        return !runtime.timeIsUp && runtime.device.steps <= runtime.settings.mostSteps;
    };
    return options;
}

cudaError_t errorOf(Outcome::Kind kind) {
    switch (kind) {
        case Outcome::Kind::illegalAddress: return cudaErrorIllegalAddress;
        case Outcome::Kind::misalignedAddress: return cudaErrorMisalignedAddress;
        case Outcome::Kind::failedAssertion: return cudaErrorAssert;
        case Outcome::Kind::trapped: return cudaErrorLaunchFailure;
        default: return cudaSuccess;
    }
}

// For the outcomes that no checker has explained.
std::optional<Finding> findingOf(const Outcome& outcome, const machine::LaunchRequest& request, bool isOverBudget) {
    const std::string& kernel = request.kernel->name;
    const std::string thread = checkers::threadName(request, outcome.thread);
    const auto finding = [&](Kind kind, const char* title, std::string message, const char* advice) {
        return Finding{kind, title, std::move(message), advice, outcome.locations};
    };
    switch (outcome.kind) {
        case Outcome::Kind::failedAssertion:
            return finding(
                Kind::crash, "failed assertion",
                fmt::format("In {}, {} found that assert({}) does not hold.", kernel, thread, outcome.detail),
                "That stops the kernel, and every later call fails. What values does this thread have here?");
        case Outcome::Kind::trapped:
            return finding(Kind::crash, "trap",
                           fmt::format("In {}, {} stopped the kernel with a trap.", kernel, thread),
                           "Every later call fails. What leads this thread here?");
        case Outcome::Kind::deadlock:
            return finding(Kind::barrierDivergence, "barrier that never fills",
                           fmt::format("In {}, every thread of {} waits at a barrier that the others will never reach.",
                                       kernel, checkers::blockName(request, outcome.thread.block)),
                           "Do the barriers' numbers and thread counts match the threads that come?");
        case Outcome::Kind::outOfSteps:
            return finding(Kind::hang, "endless kernel",
                           fmt::format("In {}, {} was still in this loop when the simulator's budget of steps ran out.",
                                       kernel, thread),
                           "What makes the loop end, and can that happen for this thread? If it is only long, TIMEOUT= "
                           "allows more.");
        case Outcome::Kind::waitedInVain:
            return finding(
                Kind::hang, "endless wait",
                fmt::format("In {}, {} kept waiting in this loop for a value that no other thread changed.", kernel,
                            thread),
                "Which thread should set the flag or release the lock, and does it get there on every path?");
        case Outcome::Kind::outOfTime:
            if (isOverBudget) {
                return finding(
                    Kind::overBudget, "too much work",
                    fmt::format("The kernels had taken all the steps that a check allows, and {} was still "
                                "at work.",
                                kernel),
                    "Do many threads repeat the same work? How does the number of steps grow with the size?");
            }
            return finding(Kind::hang, "out of time", fmt::format("Time ran out while {} was running.", kernel),
                           "The simulator is far slower than a GPU. Would less data do? TIMEOUT= allows more seconds.");
        case Outcome::Kind::tooMuchOutput:
            return finding(Kind::limit, "too much output",
                           fmt::format("{} printed more than {} MiB.", kernel, machine::limits::printedBytes >> 20),
                           "Should only some threads print?");
        case Outcome::Kind::unsupported:
            return finding(Kind::unsupported, "not simulated",
                           fmt::format("{} uses {}, which the simulator does not have.", kernel, outcome.detail),
                           "This is no verdict on your program. It may run on a GPU.");
        default: return std::nullopt;
    }
}

// Changing every byte changes a value of any type and size.
void tamperWith(const checkers::Footprint& footprint) {
    for (const checkers::Touch& touch : footprint) {
        if (!touch.writes() || touch.region->released) continue;
        for (const auto [start, end] : touch.intervals) {
            for (uint64_t offset = start; offset < end; offset++) touch.region->data[offset] += 0x11;
        }
    }
}

std::function<void()> printing(Runtime& runtime, machine::Launch& launch, uint64_t id) {
    if (launch.printed.empty()) return nullptr;
    return
        [&runtime, id, grid = launch.request.grid, block = launch.request.block, printed = std::move(launch.printed)] {
            for (const auto& [thread, text] : printed) {
                std::fwrite(text.data(), 1, text.size(), stdout);
                runtime.log.print(id, grid.coordinatesOf(thread.block), block.coordinatesOf(thread.thread), text);
            }
        };
}

} // namespace

WorkResult runKernel(Runtime& runtime, const machine::LaunchRequest& request, const Work& work) {
    checkers::LaunchFindings findings;
    checkers::ActivityCounter activity;
    checkers::CostCounter costs;
    using Scope = checkers::FootprintRecorder::Scope;
    const bool needsEveryRegion = runtime.queue.hasSeveralStreams() || runtime.settings.tampers;
    checkers::FootprintRecorder footprint(needsEveryRegion ? Scope::everyRegion : Scope::hostsMemory);
    machine::Launch launch(request, {&activity, &footprint});
    if (runtime.settings.countsCosts) launch.observers.push_back(&costs);
    for (const auto& checker : runtime.checkers) {
        checker->attach(launch, findings);
        launch.observers.push_back(checker.get());
    }
    std::optional<checkers::trace::Recorder> recorder;
    if (runtime.timeline.wantsLaunch()) launch.observers.push_back(&recorder.emplace(launch, findings));
    Spreader spreader(runtime, launch, findings, activity);
    machine::LaunchOptions options = optionsFor(runtime, request, spreader);
    // Workers send back memory and activity, and nothing else that a launch may have to record.
    const bool recordsMore = needsEveryRegion || runtime.device.memory.hasHostRegions() ||
                             runtime.settings.countsCosts || runtime.timeline.isOn();
    if (runtime.settings.cores > 1 && !recordsMore && options.orderSeed == 0)
        options.nextBlock = [&spreader](uint64_t inOrder) { return spreader.nextBlock(inOrder); };
    if (runtime.launches == 0) runtime.device.steps += coldStartSteps;
    runtime.doing = Runtime::Doing::kernel;
    Outcome outcome = launch.run(options);
    spreader.finish(outcome);
    runtime.doing = Runtime::Doing::hostCode;
    const bool isOverBudget = runtime.device.steps > runtime.settings.mostSteps;
    if ((runtime.timeIsUp || isOverBudget) && outcome.kind == Outcome::Kind::finished)
        outcome.kind = Outcome::Kind::outOfTime;
    if (outcome.kind == Outcome::Kind::outOfTime && !isOverBudget) runtime.log.interruptedKernel();

    const uint64_t id = runtime.launches++;
    const machine::LocationId launchedAt = work.trace.location(runtime.device.sources);
    runtime.log.launch({id, &request, work.stream, launchedAt, activity.activity(),
                        runtime.settings.countsCosts ? &costs : nullptr, spreader.blocksRunByWorkers()});

    if (runtime.timeline.isOn()) {
        auto trace = recorder ? std::optional(recorder->finish()) : std::nullopt;
        if (trace) trace->place = launchedAt;
        runtime.timeline.launchRan(id, work.stream, work.clock[work.stream], std::move(trace));
    }

    WorkResult result{footprint.footprint(), findings.finish(), printing(runtime, launch, id)};
    if (std::optional<Finding> ending = findingOf(outcome, request, isOverBudget))
        result.findings.push_back(std::move(*ending));
    for (Finding& finding : result.findings) {
        std::erase(finding.locations, machine::noLocation);
        if (finding.locations.empty()) finding.locations.push_back(launchedAt); // it lies inside a library's kernel
    }
    runtime.stickyError = errorOf(outcome.kind);
    if (outcome.kind != Outcome::Kind::finished && runtime.stickyError == cudaSuccess) {
        for (const Finding& finding : result.findings) runtime.log.finding(finding);
        runtime.stopProgram(result.findings.back());
    }
    if (runtime.settings.tampers) tamperWith(result.footprint);
    return result;
}

} // namespace warpwise::engine
