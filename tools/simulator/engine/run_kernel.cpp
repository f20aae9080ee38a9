#include "simulator/checkers/checker.h"
#include "simulator/checkers/cost.h"
#include "simulator/checkers/trace/recorder.h"
#include "simulator/engine/kernels.h"
#include "simulator/engine/outcomes.h"
#include "simulator/engine/parallel_blocks.h"
#include "simulator/engine/perturbation.h"

#include <algorithm>
#include <chrono>

namespace warpwise::engine {
namespace {

using checkers::FootprintRecorder;
using machine::Outcome;

// A GPU's first launch is slow. So is ours, or a time that includes the warm-up would look as good as any.
constexpr uint64_t coldStartNanoseconds = 100'000;

Dimensions dimensionsOf(machine::Dim3 size) {
    return {size.x, size.y, size.z};
}

} // namespace

// A kernel and those that it launches are one piece of work. Each runs, with its own children, before the next.
struct Family {
    std::vector<machine::LaunchRequest> waiting; // the next is last
    WorkResult result;                           // of those that have run
};

// One launch with its observers, from its start to its end.
class KernelRun {
public:
    KernelRun(Runtime& runtime, machine::LaunchRequest request)
        : runtime_(runtime),
          settings_(runtime.settings),
          request_(std::move(request)),
          needsEveryRegion_((runtime.queue.hasSeveralStreams() && !settings_.profiles) || settings_.perturbsResults),
          tallies_(needsEveryRegion_ ? FootprintRecorder::Coverage::everyRegion
                                     : FootprintRecorder::Coverage::hostsMemory),
          launch_(runtime.device, request_, {&tallies_.activity, &tallies_.footprint}) {
        if (settings_.profiles) launch_.observers = {&tallies_.footprint};
        else if (settings_.countsCosts) launch_.observers.push_back(&tallies_.costs);
        else checkers_.emplace(launch_, runtime.raceClock);
        if (checkers_ && runtime.timeline.wantsLaunch())
            launch_.observers.push_back(&recorder_.emplace(launch_, checkers_->findings));
    }

    WorkResult start(const Work& work) {
        if (runtime_.launches == 0) runtime_.device.clock.advance(coldStartNanoseconds);
        id_ = runtime_.launches++;
        startedAt_ = runtime_.device.clock.now();
        machine::LaunchOptions options;
        if (settings_.isGraded())
            options.stepBudget =
                static_cast<uint64_t>(std::clamp(machine::Watchdog::usualBudget * settings_.stepScale, 1.0, 1e18));
        options.orderSeed = settings_.orderSeed;
        options.runsBackwards = settings_.runsBackwards;
        options.yields = true;
        options.keepGoing = [this](uint64_t blocksDone) { return keepGoing(blocksDone); };
        prepareTiming(options);
        addRecorders();
        if (settings_.perturbsResults) perturbation_.emplace(runtime_);
        if (mayTakeShortcuts()) takeShortcuts(options);
        runtime_.device.memory.updateParts();
        return conclude(launch_.run(std::move(options)), 0, work);
    }

    WorkResult resume(const Work& work) {
        const uint64_t changesBefore = launch_.memoryChanges;
        before_.reset();
        if (!runtime_.queue.isLeftAlone()) launch_.cycles.forget();
        runtime_.device.memory.updateParts();
        return conclude(launch_.resume(), changesBefore, work);
    }

    Family familyAfter(WorkResult own) {
        std::ranges::stable_sort(launch_.children, {}, &machine::ChildLaunch::isTail);
        for (auto child = launch_.children.rbegin(); child != launch_.children.rend(); ++child)
            family.waiting.push_back(std::move(child->request));
        WorkResult& all = family.result;
        std::ranges::move(own.footprint, std::back_inserter(all.footprint));
        std::ranges::move(own.findings, std::back_inserter(all.findings));
        all.hasFenced |= own.hasFenced;
        if (all.occupation && own.occupation) all.occupation->nanoseconds += own.occupation->nanoseconds;
        else all.occupation = own.occupation;
        std::ranges::move(own.onWait, std::back_inserter(all.onWait));
        return std::move(family);
    }

    Family family;

private:
    using Time = std::chrono::steady_clock;

    // Workers and repeats hand back memory and Tallies, and nothing else that a launch may have to record.
    bool mayTakeShortcuts() const {
        const bool recordsMore = runtime_.device.memory.hasLargeRegions() || settings_.profiles ||
                                 runtime_.timeline.isOn() || clock_ || writers_ || inspection_;
        return settings_.cores != 0 && !recordsMore && settings_.orderSeed == 0 && !settings_.runsBackwards &&
               !settings_.isGraded();
    }

    void takeShortcuts(machine::LaunchOptions& options) {
        machine::Device& device = runtime_.device;
        before_ = {device.steps, device.clock.now()};
        // A footprint has neither textures nor the heap.
        if (device.textures->empty() && !device.hasUsedHeap)
            repeat_ = runtime_.repeats.find(request_, needsEveryRegion_);
        if (const Repeats::Results* known =
                repeat_ ? repeat_->replay(runtime_.workNumber, device.memory.hasHostRegions()) : nullptr) {
            replayed_ = known;
            tallies_.activity.add(known->activity);
            tallies_.costs = known->costs;
            device.steps += known->steps;
            device.clock.advance(known->nanoseconds);
            options.nextBlock = [this](uint64_t) { return request_.grid.count(); };
            return;
        }
        if (repeat_ && repeat_->isStudied()) tallies_.footprint.widen(FootprintRecorder::Coverage::everyRegion);
        const bool blocksMayMeet = request_.cooperative || request_.clusterSize().count() > 1;
        if (request_.grid.count() < ParallelBlocks::fewestBlocks || blocksMayMeet) return;
        parallel_.emplace(launch_, checkers_ ? &checkers_->findings : nullptr, tallies_, settings_, runtime_.spreading,
                          options.keepGoing);
        options.nextBlock = [this](uint64_t inOrder) { return parallel_->nextBlock(inOrder); };
    }

    // After a run that finished at one go, with nothing to report.
    void rememberRun(const WorkResult& result) {
        constexpr uint64_t fewestStepsWorthIt = 10'000;
        const machine::Device& device = runtime_.device;
        if (!before_ || replayed_ != nullptr || launch_.unrepeatableActs != 0 || tallies_.footprint.hasMetHost())
            return;
        const uint64_t steps = device.steps - before_->steps;
        if (!repeat_ && steps >= fewestStepsWorthIt)
            runtime_.repeats.note(request_, needsEveryRegion_, runtime_.workNumber);
        if (!repeat_ || !repeat_->isStudied()) return;
        repeat_->learn(tallies_.footprint, {tallies_.activity.activity(), tallies_.costs, result.footprint,
                                            result.hasFenced, steps, device.clock.now() - before_->nanoseconds});
    }

    void addRecorders() {
        if (runtime_.writers)
            launch_.observers.push_back((writers_ = runtime_.writers->observerOf(launch_, id_)).get());
        if (runtime_.inspector == nullptr || !checkers_) return;
        inspection_ = runtime_.inspector->observerOf(launch_, checkers_->findings, id_);
        launch_.observers.insert(launch_.observers.begin(), inspection_.get());
    }

    void prepareTiming(machine::LaunchOptions& options) {
        Timings& timings = runtime_.timings;
        estimate_ = settings_.profiles ? timings.recall(request_) : timings.rehearse(request_);
        if (!settings_.profiles) {
            if (request_.kernel->readsClock && !settings_.isGraded())
                clock_.emplace(launch_, [](const machine::Block& block) {
                    return timing::Sample{static_cast<uint32_t>(block.index) + 1};
                });
        } else if (!estimate_) {
            sampler_.emplace(launch_, timings.budget());
            options.nextBlock = [this](uint64_t inOrder) { return sampler_->nextCluster(inOrder); };
        } else if (estimate_->figures.blocksRun == 0) {
            options.nextBlock = [this](uint64_t) { return request_.grid.count(); };
        }
    }

    // Without an estimate, each multiprocessor takes a nanosecond for a step.
    Occupation occupation() const {
        const double multiprocessors = runtime_.device.profile[machine::Attribute::multiprocessors];
        const double used = std::min(static_cast<double>(request_.grid.count()), multiprocessors);
        const double nanoseconds = estimate_ ? 1000 * estimate_->figures.microseconds
                                             : static_cast<double>(runtime_.device.clock.now() - startedAt_) / used;
        return {Span::Engine::compute,
                static_cast<uint64_t>(nanoseconds) + (id_ == 0 && !settings_.profiles ? coldStartNanoseconds : 0),
                used / multiprocessors, static_cast<int64_t>(id_)};
    }

    bool isOverBudget() const { return runtime_.device.steps > settings_.mostSteps; }

    bool keepGoing(uint64_t blocksDone) {
        blocksDone_ = std::max(blocksDone_, blocksDone);
        if (!lastReport_) lastReport_ = Time::now();
        if (Time::now() - *lastReport_ > std::chrono::seconds(1)) {
            lastReport_ = Time::now();
            runtime_.log.write(records::Progress{request_.kernel->name, blocksDone, request_.grid.count()});
        }
        return !runtime_.timeIsUp && !isOverBudget() && !runtime_.host.hidesMemory();
    }

    WorkResult conclude(Outcome outcome, uint64_t changesBefore, const Work& work) {
        runtime_.device.memory.updateWholes();
        WorkResult result{
            replayed_ != nullptr ? replayed_->footprint : tallies_.footprint.footprint(!needsEveryRegion_),
            {},
            {},
            replayed_ != nullptr ? replayed_->hasFenced : tallies_.footprint.hasFenced()};
        const bool isStuck = outcome.kind == Outcome::Kind::stuck;
        if (isStuck && runtime_.queue.isDeadlocked()) {
            launch_.notify(&machine::Observer::onLaunchEnd, launch_);
        } else if (outcome.canResume()) {
            using enum WorkResult::Status;
            const bool inVain = outcome.kind != Outcome::Kind::yielded && launch_.memoryChanges == changesBefore;
            result.status = !inVain ? suspended : isStuck ? stuck : suspendedInVain;
            return result;
        }
        if (outcome.kind == Outcome::Kind::finished) blocksDone_ = request_.grid.count();
        if ((runtime_.timeIsUp || isOverBudget()) && outcome.kind == Outcome::Kind::finished)
            outcome.kind = Outcome::Kind::outOfTime;
        if (outcome.kind == Outcome::Kind::outOfTime) runtime_.holdToLimits();
        if (sampler_ && outcome.kind == Outcome::Kind::finished)
            estimate_ = runtime_.timings.conclude(launch_, *sampler_);
        result.occupation = occupation();
        record(work);
        if (!launch_.printed.calls.empty()) result.onWait = {printing()};
        result.findings = findingsOf(outcome, work);
        if (outcome.kind == Outcome::Kind::finished && result.findings.empty() && result.onWait.empty())
            rememberRun(result);

        runtime_.stickyError = errorOf(outcome.kind);
        if (outcome.kind != Outcome::Kind::finished && runtime_.stickyError == cudaSuccess) {
            for (const WorkResult* part : {&family.result, &result}) {
                for (const checkers::Finding& finding : part->findings) runtime_.log.finding(finding);
            }
            const bool isALimit =
                outcome.kind == Outcome::Kind::outOfTime || outcome.kind == Outcome::Kind::tooMuchOutput;
            // What was printed shows how far the program got. In an exercise it would only bury the finding.
            if (!settings_.isGraded()) runtime_.queue.showResultsBefore(work.clock);
            if (!settings_.isGraded() && isALimit) result.show();
            throw Stopped();
        }
        if (perturbation_) perturbation_->apply(result.footprint, request_.arguments);
        return result;
    }

    std::vector<checkers::Finding> findingsOf(const Outcome& outcome, const Work& work) {
        std::vector<checkers::Finding> findings =
            checkers_ ? checkers_->findings.finish() : std::vector<checkers::Finding>();
        if (std::optional<checkers::Finding> ending = findingOf(
                outcome, request_, {settings_.isGraded(), isOverBudget(), blocksDone_, checkers_.has_value()})) {
            if (outcome.kind == Outcome::Kind::outOfTime && !isOverBudget()) ending->stop = Stop::clockInKernel;
            if (inspection_) runtime_.inspector->onEnding(id_, *ending, outcome.thread);
            findings.push_back(std::move(*ending));
        }
        for (checkers::Finding& finding : findings) {
            std::erase(finding.locations, machine::noLocation);
            // It lies inside a library's kernel.
            if (finding.locations.empty()) finding.locations.push_back(runtime_.locate(work.trace));
        }
        return findings;
    }

    void record(const Work& work) {
        records::Launch record{id_,
                               request_.kernel->name,
                               dimensionsOf(request_.grid),
                               dimensionsOf(request_.block),
                               work.stream,
                               tallies_.activity.activity(),
                               settings_.countsCosts && !settings_.profiles,
                               tallies_.costs.total()};
        if (settings_.profiles && estimate_) record.estimate = *estimate_;
        for (const auto& [location, costs] : tallies_.costs.byLine()) {
            if (location != machine::noLocation) record.lines.push_back({runtime_.device.sources[location], costs});
        }
        if (parallel_) record.blocksRunByWorkers = parallel_->blocksRunByWorkers();
        record.wasReplayed = replayed_ != nullptr;
        runtime_.log.write(std::move(record));
        runtime_.log.count("kernel_nanoseconds", runtime_.device.clock.now() - startedAt_);

        if (!runtime_.timeline.isOn()) return;
        auto trace = recorder_ ? std::optional(recorder_->finish()) : std::nullopt;
        if (trace) trace->place = runtime_.locate(work.trace);
        runtime_.timeline.launchRan(id_, work.stream, work.clock[work.stream], std::move(trace));
    }

    std::function<void()> printing() {
        runtime_.hasPrinted = true;
        return [&runtime = runtime_, id = id_, grid = request_.grid, block = request_.block,
                printed = std::move(launch_.printed)] {
            runtime.host.print(printed.text);
            for (const auto& [thread, start, length] : printed.calls) {
                runtime.log.write(records::Print{id, dimensionsOf(grid.coordinatesOf(thread.block)),
                                                 dimensionsOf(block.coordinatesOf(thread.thread)),
                                                 printed.text.substr(start, length)});
            }
        };
    }

    Runtime& runtime_;
    const EngineSettings& settings_;
    const machine::LaunchRequest request_;
    const bool needsEveryRegion_;
    uint64_t id_ = 0;
    uint64_t startedAt_ = 0;
    uint64_t blocksDone_ = 0;
    Tallies tallies_;
    machine::Launch launch_;
    std::optional<checkers::Checkers> checkers_;
    std::optional<checkers::trace::Recorder> recorder_;
    std::unique_ptr<machine::Observer> writers_;
    std::unique_ptr<machine::Observer> inspection_;
    std::optional<ParallelBlocks> parallel_;
    std::optional<Perturbation> perturbation_;
    struct Reading {
        uint64_t steps;
        uint64_t nanoseconds;
    };
    std::optional<Reading> before_; // the device's, for a launch that may be repeated
    std::shared_ptr<Repeats::Repeat> repeat_;
    const Repeats::Results* replayed_ = nullptr;
    std::optional<timing::Sampler> sampler_;
    std::optional<timing::Tracer> clock_; // follows every block of a kernel that reads the clock
    std::optional<Estimate> estimate_;
    std::optional<Time::time_point> lastReport_;
};

WorkResult runKernel(Runtime& runtime, Work& work) {
    const bool resumes = work.kernel != nullptr;
    if (!resumes) work.kernel = std::make_shared<KernelRun>(runtime, work.call->request);
    for (WorkResult result = resumes ? work.kernel->resume(work) : work.kernel->start(work);;
         result = work.kernel->start(work)) {
        if (result.status != WorkResult::Status::finished) return result;
        Family family = work.kernel->familyAfter(std::move(result));
        work.kernel = nullptr;
        if (family.waiting.empty() || runtime.stickyError != cudaSuccess) return std::move(family.result);
        work.kernel = std::make_shared<KernelRun>(runtime, std::move(family.waiting.back()));
        family.waiting.pop_back();
        runtime.workNumber++;
        work.kernel->family = std::move(family);
    }
}

} // namespace warpwise::engine
