#include "grader/check.h"

#include <algorithm>
#include <random>

#include "grader/course/vocabulary.h"
#include "grader/judge_cache.h"
#include "grader/kernel_work.h"
#include "grader/lab_grading.h"
#include "grader/requirements.h"
#include "grader/tracing.h"
#include "grader/trials.h"

namespace warpwise {
namespace {

class Grading {
public:
    Grading(const Installation& installation, const Exercise& exercise, const Submission& submission,
            const Settings& settings, Purpose purpose, Report& report)
        : exercise_(exercise),
          submission_(submission),
          settings_(settings),
          purpose_(purpose),
          report_(report),
          compiler_(installation, submission, settings),
          caller_(exercise, compiler_, settings) {
        if (exercise.trials)
            judge_ = std::async(std::launch::async, judgeFor, *exercise.trials, std::cref(installation));
    }

    void onSimulator() {
        const bool countsCosts = settings_.countsCosts || std::ranges::any_of(exercise_.requirements, needsCosts);
        if (countsCosts || settings_.traces || trialsMayCountCosts()) compiler_.start(Target::costs);
        if (!step(Stage::compiles, "compiles", compiler_.build(Target::findings).problems)) return;
        for (const Finding& caution : compiler_.build(Target::findings).cautions) report_.add(caution);

        const Execution& execution = main_.emplace(runProgramAndPrepareTrials());
        record(execution);
        if (execution.log.hasTooManyLaunches) report_.add(tooManyLaunches());
        const bool ranWell = judgeProgram(execution, "");
        if (execution.wasCutShort()) return;

        judgeTrials(Target::findings, "");
        // A program that broke on the way has not had its chance to meet the requirements.
        if (!hasErrors(execution.findings)) judgeRequirements(execution.log, countsCosts, ranWell);
    }

    /// After onSimulator() has failed the answer.
    Evidence weigh() {
        Evidence evidence;
        if (!main_) {
            evidence.add(report_.findings);
            return evidence;
        }
        weighMain(evidence);
        if (ofTrials_) evidence.add(*ofTrials_);
        if (!exercise_.kernelsDoTheWork) evidence.kernelsWork = true;
        if (evidence.hostWorks || evidence.missingMethod) return evidence;

        if (!exercise_.trials) {
            if (!evidence.shortfalls.empty()) evidence.missingMethod = evidence.shortfalls.front();
            if (kernelsProduce(main_->log)) evidence.kernelsWork = true;
        } else if (const std::vector<Finding> missing = caller_.missingFunctions(Target::findings); !missing.empty()) {
            evidence.missingMethod = missing.front();
            evidence.add(missing);
            if (kernelsProduce(main_->log)) evidence.kernelsWork = true;
        } else if (ofTrials_ && ofTrials_->mistakes.empty() && ofTrials_->shortfalls.empty()) {
            evidence.kernelsWork = true; // Any way that passes the trials is a sound method.
        } else {
            weighMethod(evidence);
        }
        return evidence;
    }

    /// Each case runs alone, so that one failure does not hide the rest.
    void tryHidden(const fs::path& trials, HiddenResults& results) {
        if (!main_ || !caller_.missingFunctions(Target::findings).empty()) return;
        const Judge judge = judgeFor(trials, compiler_.installation());
        TrialsRequest request = requestFor(judge.program, Purpose::mark, Target::findings);
        const int cases = countCases(judge.program);
        for (request.onlyCase = 0; *request.onlyCase < cases; ++*request.onlyCase) {
            const Evidence evidence = runTrials(request, caller_).evidence;
            results.add(evidence.mistakes.empty() && evidence.shortfalls.empty() ? 1 : 0, evidence);
        }
    }

    /// Whether an answer with wrong results has the right ones for this other variant.
    bool solves(const Unit& rival) {
        const Exercise other = loadExercise(rival.exerciseFolder());
        if (!other.trials)
            return main_ && hasKind(report_.findings, FindingKind::wrongOutput) &&
                   !judgeOutput(other.output.value(), main_->outcome.out);
        const bool hasSameFunctions =
            std::ranges::equal(exercise_.functions, other.functions, {}, &Signature::text, &Signature::text);
        if (!ofTrials_ || !hasKind(ofTrials_->mistakes, FindingKind::wrongResult) || !hasSameFunctions) return false;
        const Judge judge = judgeFor(*other.trials, compiler_.installation());
        return runTrials(requestFor(judge.program, Purpose::mark, Target::findings), caller_).evidence.mistakes.empty();
    }

    void trace() {
        if (!report_.exitCode) return; // It never ran.
        traceMain(report_, compiler_, allowanceForCheck(settings_), settings_);
        if (!report_.trialCase) return;
        const auto call = trial::wire::decode<trial::wire::Call>(report_.trialCase->call);
        const Execution traced = caller_.perform(call, Target::findings, Instrumentation::trace).execution;
        const Execution costs = traced.wasCutShort() ? Execution{} : caller_.perform(call, Target::costs).execution;
        addTrace(report_, report_.trialCase->title, traced, costs.log.launches, submission_);
        if (!report_.isBestSeenInMain()) std::ranges::reverse(report_.traces);
    }

    void onGpu(const Gpu& gpu) {
        const bool confirms = report_.backend == Backend::both;
        const std::string where = confirms ? " on the GPU" : "";
        compiler_.useGpu(gpu);
        const std::vector<Finding>& problems = compiler_.build(Target::gpu).problems;
        if (confirms && !problems.empty() && lacksSimulatedInstructions(gpu, settings_)) {
            report_.backend = Backend::sim;
            return report_.notes.push_back(noteOnUnsuitedGpu(gpu));
        }
        if ((!confirms || !problems.empty()) && !step(Stage::compiles, "compiles" + where, problems)) return;

        const Execution execution = runProgram(Target::gpu);
        if (!confirms) record(execution);
        judgeProgram(execution, where);
        if (!execution.wasCutShort()) judgeTrials(Target::gpu, where);
    }

private:
    /// A guess, which decides only how early that build starts.
    bool trialsMayCountCosts() const {
        const std::string text = exercise_.trials ? readFile(*exercise_.trials) : "";
        return contains(text, "budget(") || contains(text, "\"cost.");
    }

    bool step(Stage stage, const std::string& text, const std::vector<Finding>& findings) {
        for (const Finding& finding : findings) report_.add(finding);
        report_.steps.push_back({!hasErrors(findings), text, stage});
        return report_.steps.back().passed;
    }

    bool step(Stage stage, const std::string& text, const std::optional<Finding>& finding) {
        return step(stage, text, finding ? std::vector{*finding} : std::vector<Finding>{});
    }

    Execution runProgram(Target target, Instrumentation instrumentation = Instrumentation::none) {
        const Build& build = compiler_.build(target);
        const Job job{{build.program()}, build, allowanceForCheck(settings_), instrumentation};
        return execute(job, submission_, settings_.console);
    }

    /// Finding and linking the trials' functions can go on while main runs. judgeTrials asks again, and reports.
    Execution runProgramAndPrepareTrials() {
        std::future<std::vector<Finding>> preparing;
        if (exercise_.trials && !submission_.sandbox().confines())
            preparing = std::async(std::launch::async, &TrialCaller::missingFunctions, &caller_, Target::findings);
        return runProgram(Target::findings);
    }

    void record(const Execution& execution) {
        report_.exitCode = execution.outcome.exitCode;
        report_.out = execution.outcome.out;
        report_.err = execution.outcome.err;
        report_.launches = execution.log.launches;
    }

    bool judgeProgram(const Execution& execution, const std::string& where) {
        const bool isClean = step(Stage::clean, "main runs without a mistake" + where, execution.findings);
        // A program whose own self-check made it exit with 1 has printed something worth comparing.
        const bool endedSilently = execution.outcome.exitCode != 0 && execution.outcome.out.empty();
        if (execution.wasCutShort() || endedSilently) return false;
        return step(Stage::output, "prints the expected output" + where,
                    judgeOutput(*exercise_.output, execution.outcome.out)) &&
               isClean;
    }

    void judgeTrials(Target target, const std::string& where) {
        if (!exercise_.trials) return;
        if (const std::vector<Finding> missing = caller_.missingFunctions(target); !missing.empty()) {
            step(Stage::trials, "has the functions that the trials call", missing);
            return;
        }
        const TrialsOutcome trials = trialsFor(purpose_, target);
        ofTrials_ = trials.evidence;
        report_.usages.insert(report_.usages.end(), trials.usages.begin(), trials.usages.end());
        if (target == Target::findings || !trials.passed()) report_.trialCase = trials.trialCase;
        const std::string success = "passes " + counted(trials.calls, "trial") + " with fresh inputs";
        step(Stage::trials, (trials.passed() ? success : trials.lastCall) + where, trials.findings);
        report_.notes.insert(report_.notes.end(), trials.notes.begin(), trials.notes.end());
    }

    TrialsRequest requestFor(const fs::path& judge, Purpose purpose, Target target) const {
        return {.judge = judge,
                .target = target,
                .seed = *report_.seed,
                .allowance = allowanceForCheck(settings_),
                .purpose = purpose,
                .kernelsMustWork = !report_.launches.empty(),
                .hostMayWork = !exercise_.kernelsDoTheWork,
                .shrinks = settings_.shrinks && purpose == Purpose::verdict && target == Target::findings};
    }

    TrialsOutcome trialsFor(Purpose purpose, Target target) {
        return runTrials(requestFor(judge_.get().program, purpose, target), caller_);
    }

    void weighMethod(Evidence& evidence) {
        const Evidence signs = trialsFor(Purpose::method, Target::findings).evidence;
        evidence.kernelsWork = evidence.kernelsWork || signs.kernelsWork;
        evidence.hostWorks = signs.hostWorks;
        evidence.stop = std::max(evidence.stop, signs.stop);
        if (signs.shortfalls.empty()) return;

        // One slip, such as a block that is too large, can keep a sound kernel from ever running. Right results
        // came from somewhere else.
        const bool isWritten = !evidence.mistakes.empty() && isMethodCompiled(evidence);
        if (isWritten) evidence.kernelsWork = true;
        if (!isWritten || !signs.wasThwarted()) evidence.missingMethod = signs.shortfalls.front();
    }

    /// In optimised code, which has lost whatever could never affect a result.
    bool isMethodCompiled(Evidence& evidence) {
        if (exercise_.methodUses.empty()) return false;
        const Build& optimised = compiler_.build(Target::costs);
        evidence.add(optimised.problems);
        if (!optimised.problems.empty()) return false;
        const std::string ptx = readFile(optimised.intermediate(".ptx"));
        const std::string object = readFile(compiler_.build(Target::findings).object());
        return std::ranges::all_of(exercise_.methodUses, [&](const std::string& feature) {
            if (feature.starts_with("cuda")) return contains(object, '\0' + feature);
            return std::ranges::any_of(ptxSignsOf(feature), [&](std::string_view sign) { return contains(ptx, sign); });
        });
    }

    void weighMain(Evidence& evidence) {
        evidence.add(main_->findings);
        if (main_->log.hasTooManyLaunches) evidence.add({tooManyLaunches()});
        // What a broken program printed or left undone says nothing more, unless there is nothing else to go by.
        if (main_->wasCutShort() || (!evidence.mistakes.empty() && exercise_.trials)) return;

        const std::string& printed = main_->outcome.out;
        const std::optional<Finding> difference = judgeOutput(*exercise_.output, printed);
        if (difference && !exercise_.output->hasValuesOf(printed, exercise_.trials.has_value())) {
            evidence.add({*difference});
        } else {
            if (difference) evidence.blemishes.push_back(*difference);
            // Typed-in results are no better than wrong ones.
            if (const auto typedIn = originOfOutput()) evidence.mistakes.push_back(*typedIn);
        }

        for (const Requirement& requirement : exercise_.requirements) {
            if (needsCosts(requirement) && !costs_) continue;
            const SimulatorLog& log = needsCosts(requirement) ? *costs_ : main_->log;
            const std::optional<Finding> unmet = judgeRequirement(requirement, log);
            if (unmet) evidence.add({*unmet});
            const bool neverDidIt = unmet && log.count(requirement.count, requirement.kernel) == 0;
            if (neverDidIt && !evidence.missingMethod) evidence.missingMethod = unmet;
        }
    }

    std::optional<Finding> originOfOutput() {
        if (exercise_.linesFromKernel.empty()) return std::nullopt;
        if (!tamperedOutput_)
            tamperedOutput_ = runProgram(Target::findings, Instrumentation::perturbResults).outcome.out;
        return judgeOrigin(exercise_, *tamperedOutput_);
    }

    /// Stops at the first that fails, since later ones tend to build on it.
    void judgeRequirements(const SimulatorLog& log, bool countsCosts, bool ranWell) {
        const SimulatorLog& costs = costs_.emplace(countsCosts ? countCosts() : SimulatorLog{});
        for (const Requirement& requirement : exercise_.requirements) {
            if (!step(Stage::requirements, requirement.that,
                      judgeRequirement(requirement, needsCosts(requirement) ? costs : log)))
                return;
            if (needsCosts(requirement) && requirement.atMost)
                report_.usages.push_back({requirement.count.substr(costPrefix.size()),
                                          costs.count(requirement.count, requirement.kernel), requirement.atMost});
        }
        if (ranWell && !exercise_.linesFromKernel.empty()) {
            step(Stage::requirements, "prints what a kernel computed", originOfOutput());
        }
    }

    SimulatorLog countCosts() {
        std::vector<Finding> problems = compiler_.build(Target::costs).problems;
        Execution execution;
        if (problems.empty()) {
            execution = runProgram(Target::costs);
            problems = execution.findings;
            report_.launches = execution.log.launches;
        }
        if (!problems.empty()) step(Stage::requirements, "runs when optimised", problems);
        return execution.log;
    }

    const Exercise& exercise_;
    const Submission& submission_;
    const Settings& settings_;
    Purpose purpose_;
    Report& report_;
    Compiler compiler_;
    TrialCaller caller_;
    std::shared_future<Judge> judge_;

    // What the steps ran, so that weighing runs none of it again.
    std::optional<Execution> main_;
    std::optional<SimulatorLog> costs_;
    std::optional<std::string> tamperedOutput_;
    std::optional<Evidence> ofTrials_;
};

/// Short enough to type again.
unsigned freshSeed() {
    return 1000 + std::random_device{}() % 999000;
}

void scrutinise(Grading& grading, const Unit& unit, const Scrutiny& scrutiny, Assessment& assessment) {
    if (assessment.report.verdict() == Verdict::error) return;
    if (assessment.report.verdict() == Verdict::fail) {
        assessment.evidence = grading.weigh();
        const auto solved =
            std::ranges::find_if(scrutiny.rivals, [&](const Unit& rival) { return grading.solves(rival); });
        if (solved != scrutiny.rivals.end()) assessment.solvedRival = *solved;
    }
    if (!scrutiny.triesHidden) return;
    assessment.hidden = HiddenResults::of(
        [&](HiddenResults& results) { grading.tryHidden(unit.hiddenFolder() / "trials.cpp", results); });
}

/// Without `scrutiny` it finds only the verdict.
void grade(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
           const Settings& settings, const Scrutiny* scrutiny, Assessment& assessment) {
    Report& report = assessment.report;
    report.lesson = unit.label();
    report.confinement = settings.confinement.level;
    report.backend = settings.backend.value_or(Backend::sim);
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const fs::path answer = file.value_or(exercise.file);
    report.file = installation.shown(answer);

    const Submission submission(installation, answer, settings.confinement);
    if (submission.problem()) return report.add(*submission.problem());
    report.todos = todosIn(submission.text());
    if (exercise.lab) return gradeLab(installation, unit, exercise, answer, settings, scrutiny, assessment);
    report.seed = settings.seed ? *settings.seed : freshSeed();
    report.isUntouched = isUntouched(exercise, submission.text());

    Grading grading(installation, exercise, submission, settings, scrutiny ? Purpose::mark : Purpose::verdict, report);
    if (settings.backend != Backend::gpu) grading.onSimulator();
    if (scrutiny != nullptr) scrutinise(grading, unit, *scrutiny, assessment);
    if (settings.traces) grading.trace();

    // What failed on the simulator may never end, and a GPU cannot always be stopped.
    if (report.verdict() != Verdict::pass) return;
    const std::optional<Gpu> gpu = chooseGpu(installation, settings.backend, unit.usesManagedMemory(), report);
    if (!gpu) return;
    if (settings.backend == Backend::gpu) {
        report.notes.emplace_back(
            "With BACKEND=gpu only results are compared. Bounds, races, leaks and the exercise's requirements take "
            "the simulator: leave BACKEND out for the whole verdict.");
    } else {
        report.backend = Backend::both;
    }
    grading.onGpu(*gpu);
}

Assessment assess(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
                  const Settings& settings, const Scrutiny* scrutiny) {
    Assessment assessment;
    assessment.report.error =
        reportOf([&](Report&) { grade(installation, unit, file, settings, scrutiny, assessment); }).error;
    return assessment;
}

} // namespace

HiddenResults HiddenResults::of(const std::function<void(HiddenResults&)>& work) {
    HiddenResults results;
    try {
        work(results);
    } catch (const std::runtime_error& fault) {
        results.evidence.mistakes = {{FindingKind::unsupported, "fault of the trials", fault.what()}};
    }
    return results;
}

void HiddenResults::add(double share, const Evidence& ofCase) {
    tally.passed += share;
    ++tally.total;
    evidence.add(ofCase);
}

Report checkExercise(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
                     const Settings& settings) {
    return assess(installation, unit, file, settings, nullptr).report;
}

Assessment assessAnswer(const Installation& installation, const Unit& unit, const fs::path& file, Settings settings,
                        const Scrutiny& scrutiny) {
    settings.backend = Backend::sim;
    Assessment assessment = assess(installation, unit, file, settings, &scrutiny);
    Stop& stop = assessment.evidence.stop = std::max(assessment.evidence.stop, assessment.hidden.evidence.stop);
    for (const Finding& finding : assessment.report.findings) stop = std::max(stop, finding.stop);
    if (hasKind(assessment.hidden.evidence.mistakes, FindingKind::unsupported))
        assessment.report.error = "A hidden trial could not be run. The instructor's overview says why.";
    return assessment;
}

} // namespace warpwise
